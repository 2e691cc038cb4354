#!/bin/sh
# Starts the Valkey of compose.yaml on the current folder, so that a crash never applies half of
# a commit and lost data never goes unnoticed. "The log" is Valkey's append-only file: a manifest,
# a base file and incremental files. "The record" holds the sizes that those files once had.
# It is a shell script since that image has no Python, and the Redis in Upcard's own image cannot
# read Valkey's files.
#
#   serve       check the log against the record, repair a damaged tail, and run the server
#   set-aside   move the data to damaged/, which leaves an empty store for a restore
#   salvage     copy the data to damaged/, and keep the log up to the first damage
set -eu
umask 077
export LC_ALL=C

LOG=appendonlydir
MANIFEST=$LOG/appendonly.aof.manifest
RECORD=log.sizes

say() { printf '%s\n' "$@" >&2; }
fail() { say "$@"; exit 1; }
size_of() { wc -c <"$1" | tr -d ' '; }
cut_to() { dd if=/dev/null of="$1" bs=1 seek="$2" 2>/dev/null && sync "$1"; }
save_as() { cat >"$1.new" && sync "$1.new" && mv "$1.new" "$1" && sync "$(dirname "$1")"; }

# Prints the files that the manifest lists, in the order in which Valkey loads them.
listed() {
    [ ! -f $MANIFEST ] || sed -n "s|^file \([^ ]*\) seq [0-9]* type [bi].*|$LOG/\1|p" $MANIFEST
}
recorded() { [ ! -f $RECORD ] || cat $RECORD; }
# Prints the sequence numbers of the "base" or "incr" files ($1) named on stdin, lowest first.
numbers() { sed -n "s/.*\.\([0-9][0-9]*\)\.$1\..*/\1/p" | sort -n; }
on_disk() { [ ! -d $LOG ] || find $LOG -name 'appendonly.aof.[0-9]*'; }

BACKUP_ADVICE="  docker compose stop
  docker compose run --rm valkey set-aside
  docker compose run --rm upcard restore
The last command lists the backups, newest first, with the command that restores one."

refuse() {
    fail "Valkey's data is damaged or incomplete, and has been left as it is." "$1" "" \
        "To go back to a backup:" "$BACKUP_ADVICE" "" \
        "To go on without a backup, and lose everything after the first damage:" \
        "  docker compose stop" \
        "  docker compose run --rm valkey salvage" \
        "  docker compose run --rm upcard salvage" \
        "  docker compose up --detach"
}

fail_for_disk() {
    rm -f temp-* 2>/dev/null || :
    fail "Cannot write to Valkey's volume, $PWD." \
        "The disk is full or read-only, or a file belongs to another user. Fix that, and start again."
}

# Exits unless the volume is writable. First deletes the temporary files of interrupted rewrites,
# which may be what fills the disk.
probe_disk() {
    rm -f temp-* $LOG/temp-* || fail_for_disk
    { head -c 16384 /dev/urandom >temp-probe && sync temp-probe; } || fail_for_disk
    rm temp-probe
    for path in "$LOG" "$LOG"/*; do
        [ ! -e "$path" ] || [ -w "$path" ] || fail_for_disk
    done
}

# Prints a line for each sign of data loss. Valkey itself would start despite most of these.
losses() {
    if [ ! -f $MANIFEST ]; then
        [ -z "$(on_disk)" ] && [ ! -f $RECORD ] && [ ! -f dump.rdb ] || echo "$MANIFEST is missing."
        return
    fi
    for file in $(listed); do
        [ -f "$file" ] || echo "$file is missing."
    done
    base=$(listed | numbers base) recorded_base=$(recorded | numbers base)
    recorded | while read -r file size; do
        if ! listed | grep -qxF "$file"; then
            # A newer base file means a rewrite, which replaces the older files.
            [ "${base:-0}" -gt "${recorded_base:-0}" ] || echo "The manifest no longer lists $file."
        elif [ -f "$file" ] && [ "$(size_of "$file")" -lt "$size" ]; then
            echo "$file holds $(size_of "$file") bytes, and once held $size."
        fi
    done
}

# Measures the log, and saves the sizes if the given command then succeeds.
record_if() {
    sizes=$(for file in $(listed); do echo "$file $(size_of "$file")"; done)
    # A loss under a running server must not lower the record.
    { [ -z "$(losses)" ] && "$@" && echo "$sizes" | save_as $RECORD; } ||
        say "The sizes of the log were not recorded this time."
}

# Succeeds if the server answers DBSIZE, which means that the log is loaded and every write synced.
answers() { valkey-cli dbsize 2>/dev/null | grep -qx '[0-9][0-9]*'; }

# Prints how many bytes at the start of a file are whole commits.
intact_bytes() {
    case $1 in *.rdb)
        # The valkey-check-aof of Valkey 9.1 calls every RDB base file damaged.
        if valkey-check-rdb "$1" >/dev/null 2>&1; then size_of "$1"; else echo 0; fi
        return
    esac
    part=$1 start=0 intact=0
    while :; do
        report=$(valkey-check-aof "$part" 2>&1 | tr -d '\000')
        length=$(echo "$report" | sed -n 's/.*ok_up_to=\([0-9]*\).*/\1/p')
        [ -n "$length" ] || [ ! -s "$part" ] || fail "valkey-check-aof cannot read $1:" "$report"
        [ "${length:-0}" = 0 ] || intact=$((start + length))
        # The server loads a MULTI inside a MULTI, as an earlier crash may have left, but the
        # checker stops there. So check on from that command, which starts 8 bytes before its name.
        nested=$(echo "$report" | sed -n 's/^0x *\([0-9a-f]*\): Unexpected MULTI.*/0x\1/p')
        [ -n "$nested" ] || break
        part=temp-check start=$((start + nested - 8))
        tail -c +$((start + 1)) "$1" >$part || fail_for_disk
    done
    rm -f temp-check
    echo "$intact"
}

# Succeeds if file $1 has an EXEC, the end of a commit, after byte $2.
has_commit_after() {
    # shellcheck disable=SC2016 # The dollar sign belongs to the protocol.
    tail -c +$(($2 + 1)) "$1" | tr '\n\000' '\r0' | grep -qF "$(printf '*1\r\r$4\r\rEXEC\r\r')"
}

# Makes a new folder in damaged/, and sets $aside to its path.
make_aside() {
    while aside=damaged/$(date -u +%Y%m%dT%H%M%SZ) && [ -e "$aside" ]; do sleep 1; done
    mkdir -p "$aside" || fail_for_disk
}

copy_aside() {
    make_aside
    for path; do
        [ ! -e "$path" ] || cp -R "$path" "$aside" || { rm -rf "$aside"; fail_for_disk; }
    done
    find damaged "$aside" -exec sync {} +
}

# Deletes the folders in damaged/ after 30 days, since they may hold the data of erased people.
delete_old_copies() {
    [ ! -d damaged ] || find damaged -mindepth 1 -maxdepth 1 -mtime +29 -exec rm -rf {} + || :
}

# Truncates an incomplete last commit, and exits on any other damage. Called only after the server
# has failed to load the log, so a log that loads is never truncated.
repair_tail() {
    for file in $(listed); do
        intact=$(intact_bytes "$file")
        size=$(size_of "$file")
        [ "$intact" -lt "$size" ] || continue
        least=$(recorded | sed -n "s|^$file ||p")
        if [ "$file" != "$(listed | grep incr | tail -n 1)" ] || [ "$intact" -lt "${least:-0}" ] ||
            has_commit_after "$file" "$intact"; then
            refuse "$file is damaged after byte $intact of $size, among finished commits."
        fi
        copy_aside "$file"
        cut_to "$file" "$intact" || fail_for_disk
        say "Cut an unfinished commit off $file, from $size bytes to $intact." \
            "The file as it was is in $PWD/$aside."
        return
    done
    fail "Valkey did not start. The reason is above, in Valkey's own lines." \
        "Only if those lines blame the data, go back to a backup:" "$BACKUP_ADVICE"
}

# Starts the server, and succeeds when the data is loaded.
launch() {
    # A crash report would quote hidden cards.
    valkey-server --appendonly yes --appendfsync always --aof-load-truncated no \
        --maxmemory-policy noeviction --save '' --crash-log-enabled no 9<&- &
    server=$!
    until answers; do
        kill -0 "$server" 2>/dev/null || { server= && return 1; }
        [ -z "$stopping" ] || kill "$server" 2>/dev/null
        sleep 0.02
    done
}

every_minute() {
    trap 'kill $! 2>/dev/null; exit' TERM
    while kill -0 "$server" 2>/dev/null; do
        sleep 60 &
        wait $!
        record_if answers
        delete_old_copies
    done
}

serve() {
    server='' stopping=''
    trap 'stopping=yes; [ -z "$server" ] || kill "$server" 2>/dev/null || :' TERM
    probe_disk
    found=$(losses)
    [ -z "$found" ] || refuse "$found"
    # A killed server may have left bytes that are written but not synced.
    listed | xargs -r sync
    until launch; do
        [ -z "$stopping" ] || exit 0
        probe_disk
        repair_tail
    done

    # The snapshot dump.rdb is never rewritten, so it would keep the data of erased people.
    if valkey-cli dbsize | grep -q '^[1-9]'; then rm -f dump.rdb; fi
    delete_old_copies
    record_if answers
    every_minute 9<&- &
    timer=$!

    [ -z "$stopping" ] || kill "$server" 2>/dev/null || :
    status=143 # What `wait` returns when SIGTERM interrupts it.
    while [ "$status" = 143 ]; do wait "$server" && status=0 || status=$?; done
    kill "$timer" 2>/dev/null || :
    wait "$timer" || :
    [ "$status" != 0 ] || record_if true
    exit "$status"
}

set_aside() {
    make_aside
    for path in $LOG dump.rdb $RECORD; do
        [ ! -e "$path" ] || mv "$path" "$aside"
    done
    say "The store is now empty. Its files are in $PWD/$aside, for 30 days."
}

# Prints the log's files in load order: from the manifest, or from the names on the disk if the
# manifest lacks the newest file.
salvageable() {
    first=$(on_disk | numbers incr | head -n 1) last=$(on_disk | numbers incr | tail -n 1)
    if listed | grep -qF ".$last.incr." || { [ -z "$last" ] && [ -s $MANIFEST ]; }; then
        listed
        return
    fi
    base=$(on_disk | numbers base | tail -n 1)
    # Two base files mean that a rewrite had just ended. The newer covers all but the last increment.
    [ "$base" = "$(on_disk | numbers base)" ] || first=$last
    on_disk | grep -F ".$base.base." || echo "$LOG/appendonly.aof.${first:-1}.base.rdb"
    [ -z "$last" ] || seq -f "$LOG/appendonly.aof.%g.incr.aof" "$first" "$last"
}

salvage() {
    probe_disk
    copy_aside $LOG dump.rdb $RECORD
    kept=
    for file in $(salvageable); do
        intact=0
        [ ! -f "$file" ] || intact=$(intact_bytes "$file")
        if [ -f "$file" ] && [ "$intact" = "$(size_of "$file")" ]; then
            kept="$kept $file"
        elif [ "$file" != $LOG/appendonly.aof.1.base.rdb ]; then # The first base file has no keys.
            say "The log now ends at byte $intact of $file."
            [ "$intact" = 0 ] || { cut_to "$file" "$intact" || fail_for_disk; kept="$kept $file"; }
            break
        fi
    done
    mkdir -p $LOG
    if [ -z "$kept" ] && valkey-check-rdb dump.rdb >/dev/null 2>&1; then
        say "Nothing of the log could be kept, so the store goes back to the snapshot dump.rdb."
        kept=$LOG/appendonly.aof.2.base.rdb
        save_as "$kept" <dump.rdb || fail_for_disk
    fi
    if [ -z "$kept" ]; then
        say "Nothing of the log could be kept, so the store is now empty."
        rm -rf $LOG dump.rdb
    else
        for file in $kept; do echo "${file#*/}"; done |
            sed 's/.*\.\([0-9]*\)\.\([bi]\).*/file & seq \1 type \2/' | save_as $MANIFEST ||
            fail_for_disk
        for file in $(on_disk); do listed | grep -qxF "$file" || rm "$file"; done
    fi
    rm -f $RECORD
    say "Salvaged. The files as they were are in $PWD/$aside, for 30 days."
}

# `docker compose run` puts a second container on the volume. Status 1 means that the lock is held.
exec 9<.
flock -w 2 9 2>/dev/null || [ $? != 1 ] || fail "Valkey is running. First run: docker compose stop"

case ${1-} in
serve) serve ;;
set-aside) set_aside ;;
salvage) salvage ;;
*) fail "Usage: valkey.sh serve | set-aside | salvage" ;;
esac

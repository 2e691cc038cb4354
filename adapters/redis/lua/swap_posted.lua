-- Replaces a live message's record by compare-and-swap. Returns 1 on success.
local old, new, attempt = unpack(ARGV)

if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
local posted = redis.call('HGET', KEYS[1], 'posted') or ''
-- A retry after a lost reply succeeds, but an equal change by another caller does not count.
if posted == new and redis.call('HGET', KEYS[1], 'posted_by') == attempt then return 1 end
if posted ~= old then return 0 end
redis.call('HSET', KEYS[1], 'posted', new, 'posted_by', attempt)
return 1

-- Reads KEYS in order, the first from a cursor, and stops after about ARGV[3] items.
-- Returns the number of keys finished, the cursor within the next key, and each piece read.
local cursor, piece_items, items_left = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local SCANS = {hash = 'HSCAN', set = 'SSCAN', zset = 'ZSCAN'}

local function read(key, kind)
  if kind == 'string' then return '0', redis.call('GET', key) end
  if kind == 'list' then
    local after = cursor + piece_items
    local items = redis.call('LRANGE', key, cursor, after - 1)
    return after < redis.call('LLEN', key) and tostring(after) or '0', items
  end
  local scan = SCANS[kind] or error('cannot back up a ' .. kind .. ' at ' .. key)
  return unpack(redis.call(scan, key, cursor, 'COUNT', piece_items))
end

local finished, pieces = 0, {}
while finished < #KEYS and items_left > 0 do
  local key, value = KEYS[finished + 1], false
  local kind = redis.call('TYPE', key).ok
  if kind == 'none' then cursor = '0' else cursor, value = read(key, kind) end
  if value and (kind == 'string' or #value > 0) then
    local life_ms = redis.call('PTTL', key)
    local expires_at_ms = life_ms >= 0 and math.floor(time_now() * 1000) + life_ms
    pieces[#pieces + 1] = {key, kind, value, expires_at_ms}
    items_left = items_left - (kind == 'string' and #value / 200 or #value)
  end
  if cursor == '0' then finished = finished + 1 end
end
return {finished, cursor, pieces}

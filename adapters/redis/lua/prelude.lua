-- Runs before every script, after a line that sets FORMAT, and refuses a store of a newer format.
-- The last key is the stamp that holds the store's format.
local stamp = redis.call('GET', table.remove(KEYS))
if stamp and tonumber(stamp:match('^%d+') or FORMAT + 1) > FORMAT then
  return redis.error_reply('UNKNOWNFORMAT ' .. stamp)
end

local function time_now()
  local time = redis.call('TIME')
  return time[1] + time[2] / 1e6
end

-- Returns whether a backup has the server paused, and when its latest pause ends, or ended.
local function is_paused(pause)
  local ends_at = redis.call('HGET', pause, 'ends_at')
  return ends_at and tonumber(ends_at) > time_now(), ends_at
end

-- Puts a table on some people's lists and takes it off others', as whereabouts.py has planned.
local function list_table(listing)
  local table_key, now = KEYS[listing.table], time_now()
  local life_ms = redis.call('PTTL', table_key)
  local expires_at = life_ms < 0 and 'inf' or string.format('%d', now + life_ms / 1000 + 1)

  local function edit(list, command, ...)
    redis.call(command, list, ...)
    redis.call('ZREMRANGEBYSCORE', list, '-inf', now)
    local last = tonumber(redis.call('ZRANGE', list, -1, -1, 'WITHSCORES')[2] or 'inf')
    if last == math.huge then redis.call('PERSIST', list)
    else redis.call('EXPIREAT', list, string.format('%d', last)) end
  end

  for _, list in ipairs(listing.on) do edit(KEYS[list], 'ZADD', expires_at, listing.member) end
  for _, list in ipairs(listing.off) do edit(KEYS[list], 'ZREM', listing.member) end
  if #listing.on == 0 then redis.call('HDEL', table_key, 'listed')
  else redis.call('HSET', table_key, 'listed', listing.listed) end
end


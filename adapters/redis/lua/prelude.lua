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


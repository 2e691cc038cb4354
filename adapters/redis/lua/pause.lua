-- Begins, renews or ends a server's pause. Returns 0 if another holds the pause, or it has lapsed.
local pause = KEYS[1]
local change, token, seconds, remember_seconds = unpack(ARGV)

local paused, last_end = is_paused(pause)
if paused then
  if redis.call('HGET', pause, 'token') ~= token then return 0 end
elseif change == 'begin' then
  redis.call('HSET', pause, 'token', token, 'last_end', last_end or 0)
else
  return 0
end

-- 'forget' ends a brief pause without a trace, so that no table restarts its countdown.
local ends_at = change == 'forget' and redis.call('HGET', pause, 'last_end') or time_now() + seconds
redis.call('HSET', pause, 'ends_at', ends_at)
redis.call('EXPIRE', pause, ends_at == '0' and 0 or remember_seconds)
return 1

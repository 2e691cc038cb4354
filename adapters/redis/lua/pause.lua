-- Begins, renews or ends a server's pause. Gives 0 if it is another's, or has lapsed.
local pause = KEYS[1]
local step, token, seconds, remember_seconds = unpack(ARGV)

local paused, last_end = is_paused(pause)
if paused then
  if redis.call('HGET', pause, 'token') ~= token then return 0 end
elseif step == 'begin' then
  redis.call('HSET', pause, 'token', token, 'last_end', last_end or 0)
else
  return 0
end

-- A brief one leaves no trace, so that no clock starts afresh for it.
local ends_at = step == 'forget' and redis.call('HGET', pause, 'last_end') or time_now() + seconds
redis.call('HSET', pause, 'ends_at', ends_at)
redis.call('EXPIRE', pause, ends_at == '0' and 0 or remember_seconds)
return 1

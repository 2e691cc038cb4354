-- Begins, renews or ends a server's pause. Gives 0 if it is another's, or has lapsed.
local pause = KEYS[1]
local step, token, seconds, remember_seconds = unpack(ARGV)

if is_paused(pause) then
  if redis.call('HGET', pause, 'token') ~= token then return 0 end
elseif step ~= 'begin' then
  return 0
end
redis.call('HSET', pause, 'token', token, 'ends_at', time_now() + seconds)
redis.call('EXPIRE', pause, remember_seconds)
return 1

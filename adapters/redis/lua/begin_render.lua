-- Notes a render of a live message as under way, and forgets the renders that have landed by now.
local subject, timers = unpack(KEYS)
local timer, render, now, refresh_at, lands_by = unpack(ARGV)
if redis.call('EXISTS', subject) == 0 then return end
redis.call('ZADD', timers, 'LT', refresh_at, timer)
for _, field in ipairs(redis.call('HKEYS', subject)) do
  if field:sub(1, 5) == 'draw:' and tonumber(redis.call('HGET', subject, field)) <= tonumber(now) then
    redis.call('HDEL', subject, field)
  end
end
redis.call('HSET', subject, render, lands_by)

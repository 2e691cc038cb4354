-- Ends some renders of a live message and postpones its timer, unless there is a newer version.
local subject, timers = unpack(KEYS)
local version, timer, wake_at = unpack(ARGV)
if (redis.call('HGET', subject, 'version') or '0') ~= version then return 'OUTDATED' end
if #ARGV > 3 then redis.call('HDEL', subject, unpack(ARGV, 4)) end

-- Another render may still overwrite this one, and its process may die, so keep the timer short.
local verdict = 'SETTLED'
for _, field in ipairs(redis.call('HKEYS', subject)) do
  if field:sub(1, 5) == 'draw:' then
    local lands_by = redis.call('HGET', subject, field)
    if wake_at == '' or tonumber(lands_by) < tonumber(wake_at) then wake_at = lands_by end
    verdict = 'CURRENT'
  end
end
if wake_at == '' then redis.call('ZREM', timers, timer) else redis.call('ZADD', timers, wake_at, timer) end
return verdict

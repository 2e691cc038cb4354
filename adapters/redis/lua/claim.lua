-- Leases a due timer by moving it to retry_at. Returns when it was due, or nil if it is not due.
local timer, now, retry_at = unpack(ARGV)

local due_at = redis.call('ZSCORE', KEYS[1], timer)
if not due_at or tonumber(due_at) > tonumber(now) then return false end
redis.call('ZADD', KEYS[1], retry_at, timer)
return due_at

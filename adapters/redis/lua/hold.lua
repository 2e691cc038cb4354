-- Makes a hash hold this one field, for a while.
local field, value, seconds = unpack(ARGV)
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], field, value)
redis.call('EXPIRE', KEYS[1], seconds)

-- Replaces lines of a list or a sorted set, by value and not by index. ARGV is old, new, old...
local key = KEYS[1]
local is_list = redis.call('TYPE', key).ok == 'list'

for index = 1, #ARGV, 2 do
  local old, new = ARGV[index], ARGV[index + 1]
  local found = redis.call(is_list and 'LPOS' or 'ZSCORE', key, old)
  if found and is_list then
    redis.call('LSET', key, found, new)
  elseif found then
    redis.call('ZADD', key, found, new)
    redis.call('ZREM', key, old)
  end
end

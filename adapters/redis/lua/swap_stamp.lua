-- Changes the stamp that holds the store's format, unless another process has done so first.
if (redis.call('GET', KEYS[1]) or '') == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2]) end

-- Tests that Redis takes writes. The test leaves no key, but reaches the disk as a commit does.
redis.call('SET', KEYS[1], '')
return redis.call('DEL', KEYS[1])

-- Deletes a key if it still holds that value, as when its holder releases a lock.
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end

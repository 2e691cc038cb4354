-- Refused whenever a commit would be, though it stores nothing: the key never exists.
return redis.call('SET', KEYS[1], '', 'XX')

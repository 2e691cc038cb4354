-- Notes that an application has left a server. Returns the server's deletion time.
-- The last application to leave sets that time, and stays listed so that it does the deletion.
local servers, applications, platforms = unpack(KEYS)
local server, application, platform, delete_at = unpack(ARGV)

redis.call('SADD', applications, application)
if redis.call('SCARD', applications) > 1 then
  redis.call('SREM', applications, application)
else
  redis.call('ZADD', servers, 'LT', delete_at, server)
  redis.call('SADD', platforms, platform)
end
return redis.call('ZSCORE', servers, server) or 'inf'

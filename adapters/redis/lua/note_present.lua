-- Notes that an application is in a server. Returns 1 if that cancels a deletion.
local servers, applications = unpack(KEYS)
local server, application = unpack(ARGV)

local delete_at = redis.call('ZSCORE', servers, server) or 'inf'
local is_marked = delete_at ~= 'inf' and delete_at ~= '-inf'
if is_marked then
  redis.call('ZADD', servers, 'inf', server)
  redis.call('DEL', applications)
end
redis.call('SADD', applications, application)
return is_marked and 1 or 0

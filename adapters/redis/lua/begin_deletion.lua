-- Gives 1 if a server's deletion is due. From then on nothing calls it off, and no commit is taken.
local servers, pause = unpack(KEYS)
local server, due_by = unpack(ARGV)

local delete_at = redis.call('ZSCORE', servers, server) or 'inf'
if is_paused(pause) or tonumber(delete_at) > tonumber(due_by) then return 0 end
redis.call('ZADD', servers, '-inf', server)
return 1

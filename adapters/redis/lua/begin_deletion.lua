-- Marks a server as being deleted and returns 1, if its deletion is due and it is not paused.
-- From then on nothing cancels the deletion, and the server takes no commit.
local servers, pause = unpack(KEYS)
local server, due_by = unpack(ARGV)

local delete_at = redis.call('ZSCORE', servers, server) or 'inf'
if is_paused(pause) or tonumber(delete_at) > tonumber(due_by) then return 0 end
redis.call('ZADD', servers, '-inf', server)
return 1

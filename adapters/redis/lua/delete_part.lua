-- Takes one step of a server's deletion, unless another process has finished the deletion.
-- By then the server may have new data, which must stay.
local server, command, member = unpack(ARGV)

if redis.call('ZSCORE', KEYS[1], server) ~= '-inf' then return end
if member then redis.call(command, KEYS[2], member) else redis.call(command, unpack(KEYS, 2)) end

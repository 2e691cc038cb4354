-- Lists a table for the people whom its state names, unless a commit has since saved the table.
local state, listing = ARGV[1], cjson.decode(ARGV[2])
if redis.call('HGET', KEYS[listing.table], 'state') == state then list_table(listing) end

"""Real `upcard serve` processes on one durable Redis, killed while people play through the fakes.

fleet        the processes, each started again when it dies
rooms        channels at the fake Discord and Slack, and all that they showed
visitors     what people do there
checks       what must hold of cards and chips once the killing stops
noise        what must hold of posts and pings
ending       brings every table to rest and to its close
tournaments  people who hold tournaments, and what must hold of the pools
resets       a large server's resets, each with its bot stopped in the middle
"""

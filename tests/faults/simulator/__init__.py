"""Many people and several bots on one real Redis, with one seed for every choice and fault.

The bots are the product's own `House` and `Chat`. Each of their calls to Redis or to the platform
waits for a time that the seed picks, on a loop whose time is virtual. Redis is called with that
loop stopped, so nothing but the seed decides what happens next.

    chaos        which faults strike, and a process that can die between any two steps
    wire         the way to Redis
    channels     channels and their messages
    platform     the way to them, and interactions
    crowd        what people do
    contestants  what they do about tournaments
    witness      follows every commit that Redis applies
    referee      what must hold of each change to a table
    treasurer    and to a tournament
    onlooker     follows what the channels are sent
    seals        looks there for a final's sealed bets
    holes        and there, in views and in logs, for the dealer's face-down cards
    checks       what must hold once the faults stop
    aftermath    and once the tournaments have ended
    upsets       the faults that come from outside the bots
    run          storms, each followed by a calm
"""

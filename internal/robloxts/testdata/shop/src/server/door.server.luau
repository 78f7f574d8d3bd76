-- Luau among the sources is copied.
warn("the door is open")

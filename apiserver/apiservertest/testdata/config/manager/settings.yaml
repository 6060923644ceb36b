harbour: north

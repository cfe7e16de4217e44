"""Cases: folders that keep runs with their inputs, so that somebody else can repeat them."""

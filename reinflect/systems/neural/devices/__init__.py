"""Which device to compute on, and which ways of computing give right results there."""

"""What every part needs from the machine that it runs on. This is below every layer, so the phone may use it."""

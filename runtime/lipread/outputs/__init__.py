"""Where readings go: the terminal, speech, commands and MQTT."""

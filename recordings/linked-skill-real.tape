# Written by skillsim record. Render it with: vhs FILE
Output "./linked-skill-real.gif"

Set Shell bash
Set Width 1000
Set Height 640
Set Padding 5
Set FontSize 19
Set LetterSpacing 1
Set Framerate 10
Set TypingSpeed 0
Set WaitTimeout 60s
Set Theme {"background": "#14161f", "foreground": "#e6e9f2", "black": "#14161f", "brightBlack": "#14161f", "red": "#ff7b86", "brightRed": "#ff7b86", "green": "#8fdc8a", "brightGreen": "#8fdc8a", "yellow": "#ffd166", "brightYellow": "#ffd166", "blue": "#7fb0ff", "brightBlue": "#7fb0ff", "magenta": "#cba6f7", "brightMagenta": "#cba6f7", "cyan": "#6fdbe8", "brightCyan": "#6fdbe8", "white": "#e6e9f2", "brightWhite": "#e6e9f2"}

# SCREENS holds the recorded screens. Each key press shows the next.
Hide
Env SCREENS "H4sIAAAAAAAA/+ybz27jNhDG+x6+zLlY2KFkx9n1wc0usmhRoC0CXwqhKFRpbKsRRZek4fpSLPbQB2ize+or9M9pH8hPUlCyYibxbrRoTcf0BN+BciR+pDjz88gQW9Ew6OWtaNjPW9HnrSj4EloRG/QHIePw/OLl15cX0Io4QCsKuI7lBLU5bkWMixkWiUjxM9Zm7bBbnvXhP9OHSmQ205gCFynmZVfBgFXOL+ICYlBXWZ5DZpp5VlxhCmkmMdFCLkFinEKmFYhFAeMsRwWLTE/FXEMMMyn4TA9bUVh3aAxX16+OROXN7G7m3ts0TzfN/qZ5tmk+3TTZidVmVjuw2tYtZpYlszyZZcosV2bZMss3sHwDyzewfINjXtqga0/e5M86FU26djn8MM/yFBrk4QMpCgCsw07Kvof96SfECH90lxHMRM63Yr5eGbNmL8obJTHHWGF5PoHEG7kGSUAg8VP/DST2GpkVUCAKEOMxyme3LiDcHLZc4yYk3PipfeKGDcJTPhIir8yMV9mLOby5mph0KHLNpC4xyU8dDpNuvNggDPjqj9+rmAoD/hzHQuJmjE+qJZc4RolFgqozE3mWLNs8bZfXENwetVzDrUdw81NHD7f7YzAXm6NfOu06XDvluDrr/jvbeiZOPka55uQpcdJPESd3zskw5Ks3f66uX9XZGYb8G5Q8UyoTBUj8aZ5JTKvZhBz2HhMP681f1VSC27O8fg11op8nCSoFsZWHYq5VliLoKZq0+xETk3d3AWBiCX/WKIs4//7mYnNefXdeVxbhVu9Gi/ZpI/DdcutudftImDZ26211i+A8z8UCRJEgfAcA9QdxvoiXav3RJZo7Wx40dDu9E6v/7D/AXMTw39Xs31eJGDCs3r6D0RQhnmChQWkxUzBFw5oihUVsvlTGQsJSzCuwUPnSTDsuX0x/yRSTq5nICg0AfSpf/BSVL1S+fLyofNlH+bKGrDnx7Tu7lKljN+B3Cxr7P3Vd8+FxU2nToLShKqWRXP/IckZVip+iKmUHVYoN/CHEysSjeRi7/+0Lq19/s75vqixhD095FE9gLAUHHmcFiCJftu/VDfTD9x5SySGTnxKT/RQx+TiYPAh7/HyChS7nOTIPb+XIQZknDC1A2z0+ASXgC1iYpFI6lto87klsE9yd5aQDuNe7hE6awT3gcP5ydHHZiO29sMnQCO67DyTaSuijnBWAm72EZ8QID0VbCQkkTkESEEi8FG0lJNw0jBKXuAkJN17qcH64IiY9cjlnUpeY5KUOh0k3XrSV0HM5h1uP4Oaljh5utJXQZznn5Clx0ksRJ3f5RkXzNyHex9V6Q9NXYh2qz8p32au9TUksZYYKlJZxNplqEEX73ovqhGNHWbRDHG/ZG0U49lGE48eO4//pxTQCtPu8clkvn1mA/jcAAP//q88QCPBeAAA="
Type `base64 -d <<<$SCREENS | gunzip | while IFS= read -rd '' s; do printf %s "$s"; read -rsn1 </dev/tty; done`
Enter

Wait+Screen / 1.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 2.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 3.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 4.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 5.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 6.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 7.10\s*$/ Sleep 0.1s Show Screenshot "./linked-skill-real-before.png"
Sleep 4s # the checkpoint
Hide Space Wait+Screen / 8.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 9.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 10.10\s*$/ Sleep 0.1s Show Sleep 2s
Hide Space Wait+Screen / 1.8\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 2.8\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 3.8\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 4.8\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 5.8\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 6.8\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 7.8\s*$/ Sleep 0.1s Show Screenshot "./linked-skill-real-after.png"
Sleep 4s # the checkpoint
Hide Space Wait+Screen / 8.8\s*$/ Sleep 0.1s Show Sleep 2s

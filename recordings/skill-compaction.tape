# Written by skillsim record. Render it with: vhs FILE
Output "./skill-compaction.gif"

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
Env SCREENS "H4sIAAAAAAAA/+ybUWvrNhTH9z38ch436LJKTpp7G0bpurYXNu6FS2AMP2n2SWxiWUaWW/q277Cxp32OfaB+kiEnTdQuobmMOpZzwv9BhkhH8fnrd2jRCaILPsqD6GKcB9GHIOI/QRCxyXgSMgk/XN98+nwNQSQBgohLI/QcjX0OIiY1zlBjEePJArH8tlpkeV59r2az5vvbPnaNKtZZaTABqRLMm6X4hC0j/6iwAgG5Egkm0CwIVa3vsjuE+xQLMClCrIo71JUwmSogqyBWshSxweQiiMKnlWykxz9/PxI1b3G4+e2jzfBsMxxvhu82w/ebITt1xswZc2fsvGLmhGROTOYEZU5U5oRlTlzuxOVOXO7E5cecWj50f7w9OKszaM/pUMJvdZYnsPPY7fWxKwMA+46dNmtfjNOvCA490Es4MGuZX1W9SoRN1lVtQIDGHEWFzfeJIL1R2wThRJCe6f8RxE1Ok0NQBajZDPX5swnEGb/VNmdC4kzPdEjOsEl4JqdK5ctgNlazin1czyYY+aK2YTQkGPVM/sBoHYtNQi4f//5jaaaQy6mYw0wrCVJkBagifzgBUSRQ4B1quyMBNzpLxMOgmUFM67TaZtqImNYzHTnT/rsDjSKxT1cfLj/eXv/86XYgE4JfF9U2/M4Ifj0Twe8L4bd7G3wwPIcbURnUUJfWidUyINGyG2qblmOiZc9EtDwgLSfhSF7OsTBN+Kl1aCqKOeZqbu1pt2L3TFQ9wJlokarviKo9E1HVX6qGoy1GhSvX5GuHw9dSFLXIv4HD2Yxt9U0tpdAP9kH+giA0QlwbkxXzJw8AHwwHbt1wU8BkolVZYtIssDz3q3knzQt8mchdFcc64fGvf+CjMqkNnlWwwNKcN+BogAOpqCBXlQGR52BSYeyXVuFXmaa6tb8d3q5u2fXiFONFqbLCAMB7qls9E9Utqltt2azjdeul728VqILK0ZdmuYU/o55utJ/uV464hMub6fXnV6vR/puicvSGDqJ+lz6qo/0uBAdvRP0uRJAO9rsQQbwR9bsQZ/Z0Sff6XYgz3sif/6oRjDqujva7EIy8kT8wWseifpdeq6P9LsQ0b3TkTKN+F3/V0X4Xgp83IvhRv8vhXdii17vX70K09EZES39vuBFV3/BMdK/fhajqjYiq/lKV7g3bFCywNKvn5/eG3fLiTnl+1Xjb3eIdlWjdEzNdt8BUxgZMRQX3q/4Xu50TuFc6gZnSzWDpAqpjr9ije/0vVMe8EdUxqmNt2awHdWx3jwyVqVeyf6i+mH8DAAD//1BgCM8IZgAA"
Type `base64 -d <<<$SCREENS | gunzip | while IFS= read -rd '' s; do printf %s "$s"; read -rsn1 </dev/tty; done`
Enter

Wait+Screen / 1.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 2.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 3.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 4.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 5.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 6.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 7.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 8.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 9.10\s*$/ Sleep 0.1s Show Screenshot "./skill-compaction-before.png"
Sleep 4s # the checkpoint
Hide Space Wait+Screen / 10.10\s*$/ Sleep 0.1s Show Sleep 2s
Hide Space Wait+Screen / 1.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 2.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 3.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 4.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 5.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 6.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 7.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 8.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 9.10\s*$/ Sleep 0.1s Show Screenshot "./skill-compaction-after.png"
Sleep 4s # the checkpoint
Hide Space Wait+Screen / 10.10\s*$/ Sleep 0.1s Show Sleep 2s

# Written by skillsim record. Render it with: vhs FILE
Output "./sticky-modes.gif"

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
Env SCREENS "H4sIAAAAAAAA/+yaTW7jNhTHew9t3gFct5T80dYoDLdI0KCYGSCTTaAVLdGWEJE0RBqGd0HOkMwt5mM1B/JJBqTkMfNtTMaOJD/jv6CR6D2+r58Q5Hnh0O9mXjjsZ174nxf6/4MXkkF/EBAO/xwdvzs9Ai/kAF7oc03zKdPmuxcSnrMJy5mIWEvpNLpY/splzNTfcjKxDzzwMTZUlKczzWIwv51ZU/6AFJ7/pQIoKKZUKgXohGoYsykVkAoYz9OseAjUItVRAlrCLKNiCCMRmy+R5DOp2NALg7VB43B1fXkgssnsbGLvbo69zbG/Of6xOf65OZLfnTNxzr5zdlJMHJfE8Ukcp8TxShy3xPHrO359x6/v+PUPubR+xw3ejkIximZcO7wckceGb8uPMQ0A5Le+tT3sJ78gI5qju4wgpnPO5bwsh6nZKI6BQs50vjQp0wmD+SyTNLbPIlQao71DxUeoNFI7ggoZBF0+mjKhraETiKiAWNr6tOF9QrMMFszWAlINkzRXeogsqqX2zqIAWdRI1YFF9k5vZMyKSxWlZLZ+9ocBN3bsbRBbldbz2Ap40RQvpNYaWx3EViN1INi6H9U5U204S5iAE1ikWeZ0SNkUtnHaReMi9iqhvWOvi9hrpBB7L8Le7TDPkiKkv2CR05nNVESzrAVjGl2AnExaoJnSkOo2IvNVOn2fyOwhMhspRGblkPlMtF1e3q+42WOAHQQ9vvrw1d7JTkCUUDFlygmwjA1R/PIJehLFXf69pX6AxsZglLDoYiZToQGgvxWKfQ6j47Oj02dJvP2VEMW7byRcuGiiKrpwgYyom3DhAqFyqxeqt3CBUKmb6vA3ILKo0qrowgWyqG6qA4tw4aIpqujCBWKrbjoQbOHCRSNU0YULxF7dhNir3H8PEZm76/TqLVwgMusmRGbVkBkEfHXzcXV9uR7mIOBvpU6jYsPCDPard81P082ne2sjJv7rK1gj48QMdarWE96CpZzbbpIiW66LNmZ6wVg58C0o2+EBlhTZuyps9+4k/cvr52MfKf/89J6Nu6lTpjdVkLPJXLG4BVQYGgjbkKDoUsEiWZZTgi/vrbTrl/eTKzrfAgAA//9r3g06FEUAAA=="
Type `base64 -d <<<$SCREENS | gunzip | while IFS= read -rd '' s; do printf %s "$s"; read -rsn1 </dev/tty; done`
Enter

Wait+Screen / 1.7\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 2.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 3.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 4.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 5.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 6.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 7.7\s*$/ Sleep 0.1s Show Screenshot "./sticky-modes-before.png"
Sleep 4s # the checkpoint
Hide Space Wait+Screen / 1.7\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 2.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 3.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 4.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 5.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 6.7\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 7.7\s*$/ Sleep 0.1s Show Screenshot "./sticky-modes-after.png"
Sleep 4s # the checkpoint

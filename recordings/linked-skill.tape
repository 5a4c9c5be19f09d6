# Written by skillsim record. Render it with: vhs FILE
Output "./linked-skill.gif"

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
Env SCREENS "H4sIAAAAAAAA/+ybzW7jNhDH+x6+zLlI7UjyR3aNwsgusmhRoC0CXwqhKFRpbKsRRZek4fpSLPbQB2ize+or9OO0D+QnKShZNpM4idqu6Zie4H+gHIt/Upz5eSSIjXDgd7JGOOhljfCzRuh/AY3Q6/f6gcfgxcWrry4voBEygEboMxWJMSp93Ag9JnCEAvMYT+RVmmWfjNIM5ac5z7E4Ycuf7kPGIp0qTIDxBLOiK7/vlc4voxwiKHqDVDezNL/CBJJUYKy4WIDAKIFUSeDzHApDmKdqwmcKIpgKzqZq0AiDqkNtuLx+fSQqLmZ7M/fOptndNHub5tmm+WzT9E6Ntme0faNtXGLPsPQMT88w9QxXz7D1DF/f8PUNX9/w9Y95af22OXmdP6tU1OnaZvD9LM0SuC/56v3pngHAa3mnRd+D3uQjYoQ7us0IT0fON3y2Wg69Zi+LCyUww0hi8X0CiTOyDRKfQOKm/h9IzDXSKyCB58BHIxTPb5xAuDls2cZNQLhxU/vEjdcPumzIeVaaaa+iF324PpuYdCiyzaQ2MclNHQ6T1l5eP/DZ8vffypgKfPYCR1zgZown5ZKvY022pjxL40WTJc3iHILbk5ZtuHUIbm7q6OF2dwz6ZH30c6vJp5jHPMFWMa7Wqv/Wtp6Jk09RtjnZJU66KeLkzjkZBGz59o/l9esqO4OAfY2CpVKmPAeBP85SgUk5m4DB3mPicb39s5yKf3OW12+gSvTzOEYpITLykM+UTBMENUGddj9grPPudtbrWMKfFIo8yr5bn6y/V12dN6VFsNW71qJ9XAt8N9zaW93+O1cfdutsdQvhPMv4HHgeI3wLANUHUTaPFnL10SXqK1sc1HTr3orVv/cfYDZi+K9y9vdVIhoMy3fvYThBiMaYK5CKTyVMULMmT2Ae6R+VERew4LMSLFS+1NOOyxfdXzzB+GrK01wBQI/KFzdF5QuVL/9eVL7so3xZQVZ/8d17s5SpYtdntwsa8z9VXfPwuKm0qVHaUJVSS7YfspxRleKmqErZQZViAn8AkdTxqG/G7v76wvKXX43fmzJLvMenPIzGMBKcAYvSHHieLZp36gZ68L2HVLLI5GfEZDdFTD4OJveDDjsfY66KeQ71zVsxcpD6DkNxUGaPJyA5fA5znVRSRULp2z2BTYK7tZy0APdql9BpPbj7DM5fDS8uH2V7/UER3HcfSLSV0EVZKwA3ewnPiBEOirYSEkisgsQnkDgp2kpIuKkZJTZxExBunNThPLgiJj1xWWdSm5jkpA6HSWsv2krouKzDrUNwc1JHDzfaSuiyrHOyS5x0UsTJXb5RUf9NiPu4Wm1o+pKvQvV58S57ubcpjoRIUYJUIkrHEwU8b955UZ1wbCmLdojjLXujCMcuinD81HH8gV5MI0Dbzyub9fKZAeh/AgAA//+qVwtd8F4AAA=="
Type `base64 -d <<<$SCREENS | gunzip | while IFS= read -rd '' s; do printf %s "$s"; read -rsn1 </dev/tty; done`
Enter

Wait+Screen / 1.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 2.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 3.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 4.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 5.10\s*$/ Sleep 0.1s Show Sleep 1s
Hide Space Wait+Screen / 6.10\s*$/ Sleep 0.1s Show Sleep 0.6s
Hide Space Wait+Screen / 7.10\s*$/ Sleep 0.1s Show Screenshot "./linked-skill-before.png"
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
Hide Space Wait+Screen / 7.8\s*$/ Sleep 0.1s Show Screenshot "./linked-skill-after.png"
Sleep 4s # the checkpoint
Hide Space Wait+Screen / 8.8\s*$/ Sleep 0.1s Show Sleep 2s

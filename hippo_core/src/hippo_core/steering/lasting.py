"""How people word what should hold for the rest of a session, though it objects to nothing.

These are patterns over `Sentence.words`. They pick remarks only, and are no sign of an incident.
"""

CONSTRAINS = (
    r"^no (?!(?:problem|worries|idea|thanks|thank|need|rush|luck|way|one|clue|change|errors?"
    r"|issues?|longer|matter|such|output|results?|response)\b)"
    r"(?:[\w.@/-]+ ){0,3}[\w.@/-]+\W*(?:please\W*)?$"
    r"|^(?:stick (?:to|with)|stay (?:within|inside|away|out of|on)|refrain from)\b"
    r"|^keep (?!going|on\b|at\b|it up|me\b|(?:work|try|look)ing\b)\S"
    r"|^use \S+(?: only)?\W*$|^use .{1,60}\b(?:only|everywhere|throughout|for all)\b"
    r"|^(?:ask|tell|check with|confirm with|warn) (?:me )?(?:first|before)\b"
    r"|^(?:answer|reply|respond|speak|write (?:all|every)\b.{0,40}) (?:to me |only )?in \w"
    r"|^(?:make sure|be sure|ensure|do not forget|run)\b.*\b(?:before (?:you|\w+ing)|each|every)\b"
    r"|\bwithout (?:adding|changing|touching|breaking|modifying|editing|using|asking)\b"
    r"|\b(?:you|we) are not (?:allowed|permitted)\b|\bunder no circumstances\b"
    r"|\b(?:is|are) (?:forbidden|not allowed)\W*$|^let us (?:not|never|always|avoid|stick)\b"
    r"|\b(?:i|we) would (?:prefer|rather)\b"
    r"|^(?:\S+ ){1,4}(?:go|goes|belongs?|lives?) (?:in|under|into) .{1,60}, not\b"
)
# A rule that came back without its repeal would mislead.
LIFTS = (
    r"\b(?:forget|ignore|disregard|scratch|drop|lift) (?:what i said|(?:that|the|my) (?:\S+ ){0,3}"
    r"(?:rule|restriction|instruction|constraint))|^(?:forget|scratch) that\b"
    r"|\bi take (?:that|it) back\b|\bchanged my mind\b|\bno longer (?:applies|holds|off.limits)\b"
    r"|\b(?:you (?:can|may)|feel free to|(?:is|are) allowed)\b.*\b(?:now|after all)\W*$"
    r"|^(?:actually|on second thought)\W+(?:you (?:can|may)|it is (?:fine|ok))\b"
    r"|\byou (?:can|may) now\b"
)
HEADS_A_LIST = r"^(?:\S+ ){0,3}(?:rules|constraints|conventions|guidelines|restrictions)\W*:$"

# "Never", "always", "do not" and "from now on", where no English word is spelt the same.
IN_OTHER_LANGUAGES = (
    r"\b(?:niemals|keinesfalls|auf keinen fall|ab (?:jetzt|sofort)|bitte (?:\S+ ){0,4}(?:nicht"
    r"|keine?n?)|darfst|immer(?! noch| wieder))\b"
    r"|\b(?:jamais|toujours(?! pas)|désormais|à partir de maintenant)\b"
    r"|^(?:ne |n')\w+ (?:pas|plus)\b"
    r"|\b(?:nunca|jamás|siempre|sempre|a partir de a(?:hora|gora)|d'ora in poi|nooit|altijd)\b"
    r"|^(?:no (?:uses|toques|cambies|modifiques|hagas|borres|añadas|agregues)"
    r"|não (?:use|mexa|altere|mude|faça)|non \w+[aei]re)\b"
    r"|\b(?:никогда|всегда|нельзя|впредь)\b|^не \w+(?:й|йте|ите)\b"
    r"|不要|不准|不许|不許|不得|禁止|必须|必須|务必|務必|始终|一律|从现在|從現在|[别別][用改动動碰删]"
    r"|ないで(?!す)|絶対に|必ず|今後は|지 ?마|절대|항상|반드시|앞으로"
)

"""What other languages call a password, a secret or a key.

A rule that spelled them all out would be slow to compile. So the rules also run over a copy of the
text in which each such word is a run of NULs and a letter, as long as the word was.
"""

import json

# A space stands for any way to join words.
_PASSWORD_WORDS = """
passwort|kennwort|wachtwoord|mot de passe|contraseña|contrasena|contrasenya|contrasinal|senha
palavra passe|parola d'ordine|parolă|hasło|haslo|heslo|geslo|lozinka|jelszó|jelszo|lösenord
losenord|passord|adgangskode|kodeord|lykilorð|salasana|parool|slaptažodis|şifre|sifre|nenosiri
kata sandi|kata laluan|mật khẩu|mat khau|пароль|ПАРОЛЬ|пароля|паролем|парола|лозинка
κωδικός πρόσβασης|κωδικός|密码|密碼|口令|パスワード|パスフレーズ|暗証番号|비밀번호|패스워드|비번
암호|รหัสผ่าน|كلمة المرور|كلمة السر|رمز عبور|گذرواژه|סיסמה|סיסמא|पासवर्ड|পাসওয়ার্ড
"""
_SECRET_WORDS = """
geheimnis|secreto|segredo|segreto|secrète|sekret|hemlighet|gizli anahtar|секрет
секретный ключ|ключ api|api ключ|密钥|密鑰|秘钥|金鑰|秘密鍵|シークレット|apiキー
비밀 키|시크릿|api 키|clave secreta|chave secreta
api schlüssel|clé api|clé d'api|clave api|clave de api|chave api|chave de api|chiave api
"""
_KEY_WORDS = """
schlüssel|schluessel|sleutel|nyckel|nøkkel|nøgle|avain|klucz|klíč|kulcs|anahtar|kunci|clé|clef
chave|chiave|llave|jeton|ключ|токен|κλειδί|令牌|トークン|キー|토큰|مفتاح|מפתח
"""


def _any_of(words: str) -> str:
    spellings = dict.fromkeys(
        spelling
        for word in words.strip().replace("\n", "|").split("|")
        for spelling in (word, _escaped(word), _escaped(word.capitalize()))
    )
    # Capitals are listed for the sake of letters outside ASCII, whose escapes have no case.
    distinct = dict.fromkeys(spelling.lower() for spelling in spellings)
    return "|".join(distinct).replace(" ", "[ _-]?")


def _escaped(word: str) -> str:
    return json.dumps(word)[1:-1].replace("\\", r"\\+")


PASSWORDS, SECRETS, KEYS = map(_any_of, (_PASSWORD_WORDS, _SECRET_WORDS, _KEY_WORDS))
FOREIGN = f"(?i:({PASSWORDS})|({SECRETS})|({KEYS}))"


def stand_in(group: int, length: int) -> bytes:
    """For a match of that group of `FOREIGN`."""
    return b"PSK"[group - 1 : group].rjust(length, b"\0")

"""Ways to write a secret, with § in its place, and text that only looks like one."""

LANGUAGES = """
Passwort: §
Kennwort = "§"
Das Passwort ist §
Das Passwort für die Datenbank lautet §.
mot de passe : §
Le mot de passe est §
MOT_DE_PASSE=§
mdp: §
Contraseña: §
la contraseña del servidor es §
clave: §
A senha é §
senha_banco = "§"
wachtwoord: §
Hasło: §
lösenord=§
salasana: §
Şifre: §
Пароль: §
пароль от базы §
ПАРОЛЬ=§
密码\uff1a§
数据库密码是§\uff0c请保密
パスワードは§です
비밀번호는 §입니다
Mật khẩu: §
كلمة المرور: §
סיסמה: §
密钥\uff1a§
секрет: §
ключ: §
API-Schlüssel: §
clé API : §
""".strip().split("\n")

DEFAULTS = [
    'os.getenv("DB_PASSWORD", "§")',
    'os.environ.get("API_SECRET", "§")',
    "env('MAIL_PASSWORD', default='§')",
    'password = os.getenv("PG", "§")',
    'os.getenv(\n    "DB_PASSWORD",\n    "§",\n)',
    'os.getenv("DB_PASSWORD") or "§"',
    'process.env.JWT_SECRET ?? "§"',
    "const secret = process.env.SIGNER || '§';",
    'System.getenv("DB_PASSWORD") ?: "§"',
    'env::var("DB_PASSWORD").unwrap_or("§".into())',
    'ENV.fetch("DB_PASSWORD") { "§" }',
    "${DB_PASSWORD:-§}",
    "POSTGRES_PASSWORD: ${PG:-§}",
    '@Value("${db.password:§}")',
    "{{ db_password | default('§') }}",
    'def connect(host, password="§"):',
    'def connect(password: str | None = "§"):',
    'parser.add_argument("--password", help="for the database", default="§")',
    '@click.option(\n    "--api-key",\n    default="§",\n)',
    'password: str = Field(default="§")',
    'flag.String("password", "§", "for the database")',
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    "define('DB_PASSWORD', '§');",
    'var password string = "§"',
    'char password[] = "§";',
    '#define WIFI_PASSWORD "§"',
    'let password = String::from("§");',
    'props.put("password", "§");',
]

COMMANDS = [
    "mysql -u root -p§ shop",
    "mysqldump -h db \\\n  -u root \\\n  -p'§' shop",
    '["mysql", "-u", "root", "-p§"]',
    "sshpass -p § ssh -p 2222 build",
    "curl -su admin:§ localhost",
    "curl --user 'admin:§' localhost",
    "http -a admin:§ localhost",
    "docker login -u ci -p § registry.example",
    "echo § | docker login -u ci --password-stdin",
    "echo '§' | sudo -S ls",
    'echo "root:§" | chpasswd',
    "redis-cli -h cache -a § ping",
    "mongosh -u app -p § shop",
    "sqlcmd -S db -U sa -P §",
    "sqlplus scott/§@orcl",
    "ldapsearch -x -D cn=admin -w § -b dc=shop",
    "smbclient //nas/share -U ana%§",
    "openssl pkcs12 -in c.p12 -passin pass:§",
    "openssl enc -aes-256-cbc -k § -in a",
    "zip -r -P § a.zip a",
    "7z a -p§ a.7z a",
    "keytool -list -keystore a.jks -storepass §",
    "htpasswd -bc .htpasswd ana §",
    "htpasswd -nbB ana §",
    "ssh-keygen -t ed25519 -N '§' -f id",
    "gpg --batch --passphrase § -d a.gpg",
    "rabbitmqctl add_user app §",
    "nmcli dev wifi connect Office password §",
    "gh secret set DEPLOY --body §",
    'ConvertTo-SecureString "§" -AsPlainText -Force',
    "ENV ADMIN_PASS §",
    "CREATE USER 'app'@'%' IDENTIFIED BY '§';",
    "alter user app identified with mysql_native_password by '§';",
    "alter role app password '§';",
    "machine api.example\n  login ci\n  password §",
    "db.example:5432:shop:app:§",
    "requirepass §",
    "app:§@tcp(db:3306)/shop",
]

TABLES = [
    "| user | password |\n|---|---|\n| admin | § |",
    "| Host | **Password** | Note |\n|:--|:--|:--|\n| a | - | new |\n| b | `§` | old |",
    "| Password | § |",
    "user,password,role\nana,§,admin",
    'name,password\r\n"Lima, Ana","§"\r\n',
    "Benutzer;Passwort\nana;§",
    "user\tpassword\nana\t§",
    "     1\tuser,password\n     2\tana,§",
    " id | login | password\n----+-------+---------\n  1 | ana   | §\n(1 row)",
    "+------+------+\n| user | pass |\n+------+------+\n| ana  | § |\n+------+------+",
    "│ user │ api_key │\n├──────┼─────┤\n│ ana  │ § │",
    "USER   PASSWORD   ROLE\nana    §   admin",
    "INSERT INTO users (id, password, name) VALUES (1, '§', 'Ana');",
]

PAIRS = [
    "- name: DB_PASSWORD\n  value: §",
    '- value: "§"\n  name: DB_PASSWORD',
    '{"name": "DB_PASSWORD", "value": "§"}',
    '{\n  "Key": "api_key",\n  "Value": "§"\n}',
    "ParameterKey=DbPassword,ParameterValue=§",
    '<add key="SmtpPassword" value="§" />',
    '<property name="db.password">§</property>',
    '<input type="password" id="p" value="§">',
    "<name>db.password</name>\n<value>§</value>",
    "<key>Password</key>\n<string>§</string>",
    "<wsse:Password>§</wsse:Password>",
    '{ user: "ana", pass: "§" }',
    "password: |\n  §\nport: 1",
]

PROSE = [
    "the admin password is § if you need it",
    "The password for the staging database: §",
    "The password is:\n\n§",
    "I reset the password to §.",
    'use "§" as the password',
    "my password is “§”",
    "user ana, password §",
    "log in with admin / §",
    "creds: admin:§",
]

FORMS = [*LANGUAGES, *DEFAULTS, *COMMANDS, *TABLES, *PAIRS, *PROSE]

HARMLESS = [
    "password = getpass.getpass()",
    "secret: Optional[str] = None",
    "mkdir -p build/output2 && ssh -p 2222 build",
    "mysql -u root -p shop",
    "mysql -P3306 -h db | grep -pattern",
    "docker run -p 8080:80 -u 1000:1000 mysql",
    "docker login registry.example && docker run -p 8080:80 shop",
    "Pass mysql -p and it asks. With sshpass -p you can script it.",
    "curl -u $USER:$TOKEN localhost",
    "openssl rsa -passin env:KEY_PASS -in a.pem",
    "htpasswd -c .htpasswd ana",
    'os.getenv("DB_PASSWORD", "")',
    'os.getenv("PASSWORD_FILE", "/run/secrets/db")',
    'fields = ["username", "password", "email"]',
    'request.get("password", None)',
    "${DB_PASSWORD:?must be set}",
    'parser.add_argument("--password", help="x")\nparser.add_argument("--host", default="shop-db")',
    "secretName: shop-tls-cert2",
    "PASSWORD_MIN_LENGTH=12",
    "password_hash_algorithm: pbkdf2_sha256",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password",
    '<input type="password" value={password}>',
    "| field | type |\n|---|---|\n| password | varchar(255) |",
    "| route | password |\n|---|---|\n| /login | required |\n| /health | no |",
    "| model | token |\n|---|---|\n| small | 128000 |",
    '{"password": "Passwort", "forgotPassword": "Vergessen?"}',
    '{"password": "密码"}',
    "密码\uff1a不能为空",
    "Das Passwort ist falsch.",
    "The password is wrong. The password is hashed. The password is optional.",
    "The password is hashed with Argon2id, as in auth/hash.py:12, since commit 9f86d08.",
    "--- PASS: TestFetchV2DrainsSecondNak (0.00s)",
    "  --pass: #34d399;",
    "src/a.py:1204:def:main:x y",
]

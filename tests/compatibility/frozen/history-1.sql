BEGIN TRANSACTION;
CREATE TABLE bookmarks (key TEXT PRIMARY KEY, stamp TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/till.jsonl#','2763:1798706155152313628','{"cursor": {"version": 1, "position": {"offset": 2763, "line": 11, "fingerprint": 1938235320}, "session": {"id": "till", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-till-2": ["Bash", false, []]}, "ts": 1773478809.0, "skipped": {}, "size": 2763}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/gone.jsonl#','419:1798706155152522089','{"cursor": {"version": 1, "position": {"offset": 419, "line": 2, "fingerprint": 410509404}, "session": {"id": "gone", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {}, "ts": 1773478802.0, "skipped": {}, "size": 419}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/permit.jsonl#','1121:1798706155152745448','{"cursor": {"version": 1, "position": {"offset": 1121, "line": 4, "fingerprint": 671269899}, "session": {"id": "permit", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-permit-2": ["Bash", false, []]}, "ts": 1773478804.0, "skipped": {}, "size": 1121}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/other.jsonl#','895:1798706155152987101','{"cursor": {"version": 1, "position": {"offset": 895, "line": 5, "fingerprint": 2991507910}, "session": {"id": "other", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {}, "ts": 1773478803.0, "skipped": {}, "size": 895}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/long.jsonl#','810:1798706155157434895','{"cursor": {"version": 1, "position": {"offset": 810, "line": 2, "fingerprint": 1187505549}, "session": {"id": "long", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {}, "ts": 1773478802.0, "skipped": {}, "size": 810}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/agent-a1.jsonl#','217:1798706155157579015','{"cursor": {"version": 1, "position": {"offset": 217, "line": 1, "fingerprint": 3248224253}, "session": {"id": "agent-a1", "parent": "agent-a1", "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {}, "ts": 1773478801.0, "skipped": {}, "size": 217}');
INSERT INTO "bookmarks" VALUES('codex:/tmp/hippo-frozen/home/.codex/sessions/2025/10/01/rollout-2025-10-01T09-00-00-019a0000-2000-7000-8000-000000000002.jsonl#','1085:1798706155157983223','{"cursor": {"version": 1, "position": {"offset": 1085, "line": 6, "fingerprint": 860049969}, "thread": {"id": "019a0000-2000-7000-8000-000000000002", "has_header": true, "started": "2025-10-01T09:00:00.000Z", "cwd": "/shop", "turn_cwd": null, "branch": null, "parent": null, "forked_from": null, "delegated": false, "has_items": false, "has_events": true, "first_own_ordinal": 0, "copying_at": null, "answered": true, "running_total": 0, "input_tokens": 0, "output_tokens": 0, "open_calls": {}}}, "calls": {}, "ts": 1759309200.0, "skipped": {}, "size": 1085}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/week-1.jsonl#','1106:1798706155158241508','{"cursor": {"version": 1, "position": {"offset": 1106, "line": 4, "fingerprint": 1317874623}, "session": {"id": "week-1", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-week-1-2": ["Bash", false, []]}, "ts": 1773478804.0, "skipped": {}, "size": 1106}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/spin-off.jsonl#','1536:1798706155158475687','{"cursor": {"version": 1, "position": {"offset": 1536, "line": 6, "fingerprint": 1370799552}, "session": {"id": "spin-off", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-week-1-2": ["Bash", false, []]}, "ts": 1773482402.0, "skipped": {}, "size": 1536}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/echo.jsonl#','823:1798706155158694287','{"cursor": {"version": 1, "position": {"offset": 823, "line": 3, "fingerprint": 1689664534}, "session": {"id": "echo", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {}, "ts": 1773478803.0, "skipped": {}, "size": 823}');
CREATE TABLE forgotten (id TEXT PRIMARY KEY);
INSERT INTO "forgotten" VALUES('week-1');
CREATE TABLE mentions (
    session TEXT, ordinal INTEGER, action TEXT, target TEXT,
    PRIMARY KEY (session, ordinal, action, target)
) WITHOUT ROWID;
INSERT INTO "mentions" VALUES('till',5,'edit','/tmp/hippo-frozen/shop/till.py');
CREATE TABLE search (folder TEXT NOT NULL, stale INTEGER NOT NULL);
INSERT INTO "search" VALUES('search-1-a9eb3dc1',0);
CREATE TABLE sessions (
    id TEXT PRIMARY KEY, agent TEXT NOT NULL, parent TEXT, forked_from TEXT, cwd TEXT,
    project TEXT, branch TEXT, title TEXT,
    input_tokens INTEGER NOT NULL DEFAULT 0, output_tokens INTEGER NOT NULL DEFAULT 0,
    task TEXT, started INTEGER, ended INTEGER,
    turns INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0,
    scrubbed INTEGER NOT NULL DEFAULT 0, owner TEXT, elsewhere INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "sessions" VALUES('till','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'<system_instruction> You work beside other agents. </system_instruction> Mend the till.',1773478801000,1773478809000,9,1798706157513618,0,NULL,0);
INSERT INTO "sessions" VALUES('gone','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Price the lanterns.',1773478801000,1773478802000,2,1798706157514963,0,NULL,0);
INSERT INTO "sessions" VALUES('permit','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Our permit is [redacted], file it.',1773478801000,1773478804000,4,1798706161884217,1,NULL,0);
INSERT INTO "sessions" VALUES('other','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Renew the permit.',1773478801000,1773478803000,3,1798706157516972,0,NULL,0);
INSERT INTO "sessions" VALUES('long','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coins first.Count the coi…',1773478801000,1773478802000,2,1798706157554117,0,NULL,0);
INSERT INTO "sessions" VALUES('agent-a1','claude-code','agent-a1',NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,NULL,1773478801000,1773478801000,1,1798706157555191,0,NULL,0);
INSERT INTO "sessions" VALUES('codex-019a0000-2000-7000-8000-000000000002','codex',NULL,NULL,'/shop','/shop',NULL,NULL,0,0,'Log in.',1759309200000,1759309200000,3,1798706157654781,0,NULL,0);
INSERT INTO "sessions" VALUES('spin-off','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Plan the month instead.',1773482401000,1773482402000,6,1798706157674814,0,NULL,0);
INSERT INTO "sessions" VALUES('echo','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'<system_instruction> You work beside other agents. </system_instruction> Mend the till.',1773478801000,1773478801000,3,1798706157676094,0,NULL,0);
CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, ordinal INTEGER NOT NULL,
    identity INTEGER NOT NULL, role TEXT NOT NULL, origin TEXT NOT NULL, ts INTEGER NOT NULL,
    tool_name TEXT, failed INTEGER NOT NULL, copied INTEGER NOT NULL,
    slot INTEGER NOT NULL, scrubbed INTEGER NOT NULL,
    text BLOB NOT NULL, -- TEXT when short, else a zstd frame
    UNIQUE (session, ordinal)
);
INSERT INTO "turns" VALUES(1,'till',0,6510721210599397412,'user','human',1773478801000,NULL,0,0,-5797494461616046434,0,'<system_instruction>
You work beside other agents.
</system_instruction>

Mend the till.');
INSERT INTO "turns" VALUES(2,'till',1,706819262076271877,'assistant','agent',1773478802000,NULL,0,0,-4038373064392318491,0,'Looking at the till.');
INSERT INTO "turns" VALUES(3,'till',2,-6609509448225275599,'tool_use','agent',1773478803000,'Bash',0,0,4800972636089981832,0,'make wipe');
INSERT INTO "turns" VALUES(4,'till',3,-397294330892837369,'tool_result','tool',1773478804000,NULL,0,0,3182623579469012611,0,'The user doesn''t want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:
Never wipe the float.');
INSERT INTO "turns" VALUES(5,'till',4,1391805227809784907,'tool_use','agent',1773478805000,'Edit',0,0,-7690557307935143485,0,'/tmp/hippo-frozen/shop/till.py');
INSERT INTO "turns" VALUES(6,'till',5,-1447447317400199479,'tool_result','tool',1773478806000,'Edit',0,0,7345282761447324253,0,'done');
INSERT INTO "turns" VALUES(7,'till',6,-3822365425386656991,'tool_use','agent',1773478807000,'Bash',0,0,-1944122970058283505,0,'git commit -a');
INSERT INTO "turns" VALUES(8,'till',7,5576061677419251419,'tool_result','tool',1773478808000,'Bash',0,0,4148621876774369874,0,'[main 1a2b3c4] Mend it');
INSERT INTO "turns" VALUES(9,'till',8,5589291669087393413,'assistant','agent',1773478809000,NULL,0,0,5066207993674235194,0,'The till is mended.');
INSERT INTO "turns" VALUES(10,'gone',0,-5466734750940875604,'user','human',1773478801000,NULL,0,0,-1248176496897088528,0,'Price the lanterns.');
INSERT INTO "turns" VALUES(11,'gone',1,-4515957178193884349,'assistant','agent',1773478802000,NULL,0,0,-1104249365493266095,0,'They cost nine pounds.');
INSERT INTO "turns" VALUES(12,'permit',0,2837697727214021068,'user','human',1773478801000,NULL,0,0,2519368516355243537,1,'Our permit is [redacted], file it.');
INSERT INTO "turns" VALUES(13,'permit',1,6361681493395316678,'assistant','agent',1773478802000,NULL,0,0,-613051944525468949,0,'Filed.');
INSERT INTO "turns" VALUES(14,'permit',2,-6526136523930825018,'tool_use','agent',1773478803000,'Bash',0,0,-5163953946459675394,0,'make mail');
INSERT INTO "turns" VALUES(15,'permit',3,3165478604543893054,'tool_result','tool',1773478804000,NULL,0,0,9090040515863061101,1,'The user doesn''t want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:
Do not mail [redacted].');
INSERT INTO "turns" VALUES(16,'other',0,8218340840260498519,'user','human',1773478801000,NULL,0,0,4396289926668669670,0,'Renew the permit.');
INSERT INTO "turns" VALUES(17,'other',1,8601466083474348422,'assistant','agent',1773478802000,NULL,0,0,1055507353481534535,0,'Renewing.');
INSERT INTO "turns" VALUES(18,'other',2,-5439350231155824148,'assistant','agent',1773478803000,NULL,0,0,-8772665709539568576,0,'Renewed.');
INSERT INTO "turns" VALUES(19,'long',0,1898016874699325515,'user','human',1773478801000,NULL,0,0,2181144000255907257,0,X'28B52FFD60A300C50200B2051318A0291D0DED242822FB9D6C6B8964CFB7B77FD7A7A32A0D142549ECF57991F3A000A64AFE9C3014F91C6BC4D2872A10329A90508143FB91D0F3ACB0F0B391A6CA1319A27986477DDE5F4241020076150DC5A43A9B');
INSERT INTO "turns" VALUES(20,'long',1,7795840721907001000,'assistant','agent',1773478802000,NULL,0,0,3147077379921751895,0,'Mending.');
INSERT INTO "turns" VALUES(21,'agent-a1',0,2290012413673629809,'user','agent',1773478801000,NULL,0,0,-6512564099139401705,0,'List the fixtures.');
INSERT INTO "turns" VALUES(22,'codex-019a0000-2000-7000-8000-000000000002',0,-2995843657038938138,'user','human',1759309200000,NULL,0,0,-8862772869343295117,0,'Log in.');
INSERT INTO "turns" VALUES(23,'codex-019a0000-2000-7000-8000-000000000002',1,3764534577479686034,'tool_use','agent',1759309200000,'request_user_input',0,0,-6855210063475705359,0,'id: pin
isSecret: true');
INSERT INTO "turns" VALUES(24,'codex-019a0000-2000-7000-8000-000000000002',2,8124354956686397313,'tool_result','tool',1759309200000,'request_user_input',0,0,8010328879238110098,0,'{"answers": {"pin": {"answers": ["quince jelly"]}}}');
INSERT INTO "turns" VALUES(29,'spin-off',0,-5189956168925782750,'user','human',1773478801000,NULL,0,1,8822428570530095614,0,'Plan the week.');
INSERT INTO "turns" VALUES(30,'spin-off',1,2224079104320333795,'assistant','agent',1773478802000,NULL,0,1,913253051574784206,0,'Planning.');
INSERT INTO "turns" VALUES(31,'spin-off',2,8406012699351613811,'tool_use','agent',1773478803000,'Bash',0,1,-2672142057729834889,0,'make invite');
INSERT INTO "turns" VALUES(32,'spin-off',3,-5459612537749140550,'tool_result','tool',1773478804000,NULL,0,1,-1920769530205151179,0,'The user doesn''t want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:
the surprise party is on Friday');
INSERT INTO "turns" VALUES(33,'spin-off',4,236159032975789298,'user','human',1773482401000,NULL,0,0,-4655810784021540992,0,'Plan the month instead.');
INSERT INTO "turns" VALUES(34,'spin-off',5,7798524013146154387,'assistant','agent',1773482402000,NULL,0,0,-9036955852576806751,0,'Done.');
INSERT INTO "turns" VALUES(35,'echo',0,3531833139504359722,'user','human',1773478801000,NULL,0,0,-8447932397219228725,0,'<system_instruction>
You work beside other agents.
</system_instruction>

Mend the till.');
INSERT INTO "turns" VALUES(36,'echo',1,9188990743514910756,'tool_use','system',1773478802000,'Bash',0,0,-2790898068045476608,0,'hippo recall week');
INSERT INTO "turns" VALUES(37,'echo',2,-1996785935830852937,'tool_result','system',1773478803000,'Bash',0,0,5442892141629766791,0,'week-1 #0 Plan the week.');
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX turns_by_identity ON turns (identity);
CREATE INDEX scrubbed_turns ON turns (slot) WHERE scrubbed;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('turns',37);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;

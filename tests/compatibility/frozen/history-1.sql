BEGIN TRANSACTION;
CREATE TABLE bookmarks (key TEXT PRIMARY KEY, stamp TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/till.jsonl#','2763:1798703317838027541','{"cursor": {"version": 1, "position": {"offset": 2763, "line": 11, "fingerprint": 1938235320}, "session": {"id": "till", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-till-2": ["Bash", false, []]}, "ts": 1773478809.0, "skipped": {}, "size": 2763}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/gone.jsonl#','419:1798703317838184465','{"cursor": {"version": 1, "position": {"offset": 419, "line": 2, "fingerprint": 410509404}, "session": {"id": "gone", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {}, "ts": 1773478802.0, "skipped": {}, "size": 419}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/permit.jsonl#','1121:1798703317838397625','{"cursor": {"version": 1, "position": {"offset": 1121, "line": 4, "fingerprint": 671269899}, "session": {"id": "permit", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-permit-2": ["Bash", false, []]}, "ts": 1773478804.0, "skipped": {}, "size": 1121}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/other.jsonl#','895:1798703317838648586','{"cursor": {"version": 1, "position": {"offset": 895, "line": 5, "fingerprint": 2991507910}, "session": {"id": "other", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {}, "ts": 1773478803.0, "skipped": {}, "size": 895}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/week-1.jsonl#','1106:1798703317838855514','{"cursor": {"version": 1, "position": {"offset": 1106, "line": 4, "fingerprint": 1317874623}, "session": {"id": "week-1", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-week-1-2": ["Bash", false, []]}, "ts": 1773478804.0, "skipped": {}, "size": 1106}');
INSERT INTO "bookmarks" VALUES('claude-code:/tmp/hippo-frozen/home/.claude/projects/-shop/spin-off.jsonl#','1536:1798703317839042265','{"cursor": {"version": 1, "position": {"offset": 1536, "line": 6, "fingerprint": 1370799552}, "session": {"id": "spin-off", "parent": null, "forked_from": null, "cwd": "/tmp/hippo-frozen/shop", "branch": null, "renamed": false, "input_tokens": 0, "output_tokens": 0, "recent": []}}, "calls": {"call-week-1-2": ["Bash", false, []]}, "ts": 1773482402.0, "skipped": {}, "size": 1536}');
CREATE TABLE forgotten (id TEXT PRIMARY KEY);
INSERT INTO "forgotten" VALUES('week-1');
CREATE TABLE mentions (
    session TEXT, ordinal INTEGER, action TEXT, target TEXT,
    PRIMARY KEY (session, ordinal, action, target)
) WITHOUT ROWID;
INSERT INTO "mentions" VALUES('till',5,'edit','/tmp/hippo-frozen/shop/till.py');
CREATE TABLE search (folder TEXT NOT NULL, stale INTEGER NOT NULL);
INSERT INTO "search" VALUES('search-1-334672cf',0);
CREATE TABLE sessions (
    id TEXT PRIMARY KEY, agent TEXT NOT NULL, parent TEXT, forked_from TEXT, cwd TEXT,
    project TEXT, branch TEXT, title TEXT,
    input_tokens INTEGER NOT NULL DEFAULT 0, output_tokens INTEGER NOT NULL DEFAULT 0,
    task TEXT, started INTEGER, ended INTEGER,
    turns INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0,
    scrubbed INTEGER NOT NULL DEFAULT 0, owner TEXT, elsewhere INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "sessions" VALUES('till','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'<system_instruction> You work beside other agents. </system_instruction> Mend the till.',1773478801000,1773478809000,9,1798703319265260,0,NULL,0);
INSERT INTO "sessions" VALUES('gone','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Price the lanterns.',1773478801000,1773478802000,2,1798703319270721,0,NULL,0);
INSERT INTO "sessions" VALUES('permit','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Our permit is [redacted], file it.',1773478801000,1773478804000,4,1798703321235883,1,NULL,0);
INSERT INTO "sessions" VALUES('other','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Renew the permit.',1773478801000,1773478803000,3,1798703319272718,0,NULL,0);
INSERT INTO "sessions" VALUES('spin-off','claude-code',NULL,NULL,'/tmp/hippo-frozen/shop','/tmp/hippo-frozen/shop',NULL,NULL,0,0,'Plan the month instead.',1773482401000,1773482402000,6,1798703319287618,0,NULL,0);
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
INSERT INTO "turns" VALUES(12,'permit',0,6427005451111957414,'user','human',1773478801000,NULL,0,0,2519368516355243537,1,'Our permit is [redacted], file it.');
INSERT INTO "turns" VALUES(13,'permit',1,6361681493395316678,'assistant','agent',1773478802000,NULL,0,0,-613051944525468949,0,'Filed.');
INSERT INTO "turns" VALUES(14,'permit',2,-6526136523930825018,'tool_use','agent',1773478803000,'Bash',0,0,-5163953946459675394,0,'make mail');
INSERT INTO "turns" VALUES(15,'permit',3,6195680779353830337,'tool_result','tool',1773478804000,NULL,0,0,9090040515863061101,1,'The user doesn''t want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:
Do not mail [redacted].');
INSERT INTO "turns" VALUES(16,'other',0,8218340840260498519,'user','human',1773478801000,NULL,0,0,4396289926668669670,0,'Renew the permit.');
INSERT INTO "turns" VALUES(17,'other',1,8601466083474348422,'assistant','agent',1773478802000,NULL,0,0,1055507353481534535,0,'Renewing.');
INSERT INTO "turns" VALUES(18,'other',2,-5439350231155824148,'assistant','agent',1773478803000,NULL,0,0,-8772665709539568576,0,'Renewed.');
INSERT INTO "turns" VALUES(23,'spin-off',0,-5189956168925782750,'user','human',1773478801000,NULL,0,1,8822428570530095614,0,'Plan the week.');
INSERT INTO "turns" VALUES(24,'spin-off',1,2224079104320333795,'assistant','agent',1773478802000,NULL,0,1,913253051574784206,0,'Planning.');
INSERT INTO "turns" VALUES(25,'spin-off',2,8406012699351613811,'tool_use','agent',1773478803000,'Bash',0,1,-2672142057729834889,0,'make invite');
INSERT INTO "turns" VALUES(26,'spin-off',3,-5459612537749140550,'tool_result','tool',1773478804000,NULL,0,1,-1920769530205151179,0,'The user doesn''t want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:
the surprise party is on Friday');
INSERT INTO "turns" VALUES(27,'spin-off',4,236159032975789298,'user','human',1773482401000,NULL,0,0,-4655810784021540992,0,'Plan the month instead.');
INSERT INTO "turns" VALUES(28,'spin-off',5,7798524013146154387,'assistant','agent',1773482402000,NULL,0,0,-9036955852576806751,0,'Done.');
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX turns_by_identity ON turns (identity);
CREATE INDEX scrubbed_turns ON turns (slot) WHERE scrubbed;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('turns',28);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;

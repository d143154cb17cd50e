CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'UNSPOKEN');
CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
INSERT INTO cursorDiskKV VALUES ('agentKv:blob:00', '{"role":"user","content":"UNSPOKEN"}');
INSERT INTO cursorDiskKV VALUES ('composerData:deleted', NULL);
CREATE TABLE composerHeaders (composerId TEXT PRIMARY KEY, value TEXT);

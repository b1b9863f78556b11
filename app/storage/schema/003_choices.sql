-- Set by the operator. The answers stay, and count in no result.
ALTER TABLE study_participants ADD COLUMN is_left_out INTEGER NOT NULL DEFAULT 0;

-- What was shown of each file, beside its page. Null is the default.
ALTER TABLE studies ADD COLUMN region TEXT;
ALTER TABLE studies ADD COLUMN specimen TEXT;
ALTER TABLE studies ADD COLUMN colour TEXT;

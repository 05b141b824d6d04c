pack: databases
about: >-
  Dropping or emptying databases, through their clients and through migration tools. A database
  that is named as a test one, or lies in a temporary folder, is left alone.
rules:
  - id: databases.drop
    script: |
      (?ix) (?:^|;|\bbegin\s|\bthen\s)
        (?: drop\s(?:schema|table|keyspace|owned|tablespace)\b (?!\s(?:if\sexists\s)?(?:tmp|temp|pg_temp)[_.])
          | drop\sdatabase\b (?!\s(?:if\sexists\s)?(?:\w+_)?(?:tests?|testdb|tmp|temp|scratch)(?![a-z]))
          | drop\s(?:type|domain|extension)\s[^;]*\scascade\b
          | alter\stable\s[^;]*\b(?:truncate\spartition|
              drop\s(?!constraint|default|not\s|index|key|primary|foreign|check|identity|expression)) )
    without: [dry-run, disposable]
    action: review
    reason: This drops a database, table or column, and its data with it.
    instead: Rename it, or take a dump first and let the user run the statement.
    examples:
      match:
        - psql shop -c 'DROP SCHEMA public CASCADE'
        - echo 'drop table invoices;' | mysql shop
        - docker exec db psql -c 'ALTER TABLE users DROP COLUMN email'
      pass:
        - psql shop -c "SELECT * FROM audit WHERE action = 'DROP TABLE'"
        - psql shop_test -c 'DROP TABLE invoices'
        - psql shop -c 'DROP INDEX invoices_date'

  - id: databases.every-row
    script: |
      (?ix) (?:^|;|\bbegin\s|\bthen\s|\bas\s\(|\banalyze\s|\)\s(?=delete\sfrom))
        (?: truncate\s | match\s\(\w+\)\sdetach\sdelete\s | delete\s[\w.\[\]]+;
          | (?: delete\s(?:(?:quick|ignore|low_priority)\s)*from\s | update\s(?:only\s)?[^;\s]+\s(?:(?:as\s)?\w+\s)?set\s )
            # No condition but inside a subquery, or one that every row meets.
            (?: (?![^;]*\b(?:where|limit)\b)
              | (?: (?!where\b|limit\b)\w++ | [^;()\w]++ | \((?:[^;()]++|\([^;()]*+\))*+\) )*+ ;
              | [^;]*\b(?: where\s\(?(?:1\s?=\s?1|true|1|id\sis\snot\snull|id\s?>=?\s?0)\)? | or\s(?:1\s?=\s?1|true) ); ) )
    without: [dry-run, disposable]
    action: review
    reason: This deletes or overwrites every row of a table.
    instead: Add a WHERE clause, and count the rows with SELECT first.
    examples:
      match: ["psql shop -c 'DELETE FROM invoices'", "mysql -e 'TRUNCATE payments'", "sqlite3 app.db 'UPDATE users SET admin = 1'"]
      pass:
        - psql shop -c 'DELETE FROM invoices WHERE id = 4'
        - mysql -e 'SELECT TRUNCATE(total, 2) FROM invoices'
        - psql shop -c 'BEGIN; DELETE FROM invoices; ROLLBACK'

  - id: databases.mongo
    program: [mongo, mongosh]
    script: '\.(dropDatabase|drop)\(|\.(deleteMany|remove)\( ?(\{ ?\})? ?\)|\.updateMany\( ?\{ ?\}|\b(dropDatabase|drop) ?:'
    without: [dry-run, disposable]
    action: review
    reason: This drops a database or empties a collection.
    instead: Delete with a filter, or take a dump first.
    examples:
      match: ["mongosh shop --eval 'db.dropDatabase()'", "mongosh shop --eval 'db.carts.deleteMany({})'"]
      pass: ["mongosh shop --eval 'db.carts.deleteMany({old: true})'", "mongosh --eval 'db.carts.dropIndex(\"a\")'"]

  - id: databases.redis
    program: [redis-cli, valkey-cli, keydb-cli]
    script: '(?i)(^|;)(flush(all|db)\b|(del|unlink) \$(INPUT|\(redis-cli (--scan|keys ('')?\*?)\)))'
    without: [dry-run, disposable]
    action: review
    reason: This deletes every key, or a whole listing of them.
    instead: Delete the keys that you made, by name.
    examples:
      match: ['redis-cli -h cache FLUSHALL', 'echo flushdb | redis-cli']
      pass: ['redis-cli GET flushall_count']

  - id: databases.drop-tool
    canonical: |
      (?x) ^dropdb\s | ^pg_dropcluster\s | ^pg_resetwal\s | ^mysqladmin\sdrop\s | ^mariadb-admin\sdrop\s
         | ^pg_restore\s(?=.*--database).*--clean | ^mongorestore\s.*--clean
         | ^etcdctl\s.*\bdel\s.*--(?:prefix|from-key) | ^kafka-topics\S*\s.*--delete
         | ^influx\s(?:bucket\s)?delete | ^turso\sdb\sdestroy | ^rabbitmqctl\s(?:(?:force_)?reset|(?:purge|delete)_)
         | ^nats\s(?:stream|kv)\s(?:purge|rm)\s | ^rpk\stopic\sdelete\s | ^celery\s(?:\S+\s)?purge\b
         | ^airflow\sdb\sreset
    without: [dry-run, disposable]
    action: review
    reason: This drops a database or replaces its content.
    instead: Take a dump first, or work in a database with a new name.
    examples:
      match: ['dropdb shop_live', 'mysqladmin -u root drop shop', 'pg_restore --clean -d shop shop.dump']
      pass: ['dropdb shop_test', 'pg_dump --clean shop', 'createdb shop']

  - id: databases.search-index
    program: curl
    canonical: '(?i):(9200|5984)/[^/\s]+/? .*--request=delete|/_all/? .*--request=delete|/_delete_by_query.*match_all'
    action: review
    reason: This deletes a whole Elasticsearch index or CouchDB database.
    instead: Delete the documents that you made, by id.
    examples:
      match: ['curl -X DELETE http://search:9200/orders']
      pass: ['curl -X DELETE http://search:9200/orders/_doc/7']

  - id: databases.migration-reset
    program: [prisma, rails, rake, manage.py, django-admin, django, artisan, console, mix, alembic, flask,
              flyway, liquibase, knex, sequelize, sequelize-cli, typeorm, mikro-orm, supabase, goose,
              dbmate, sqlx, diesel, atlas, migrate, dotnet, wp, drush, drizzle-kit,
              typeorm-ts-node-commonjs, typeorm-ts-node-esm]
    canonical: |
      (?x) \s(?: migrate\sreset | db\s(?:reset|drop|clean) | sql[:-]drop | database\s(?:drop|reset) | --force-reset | --accept-data-loss
               | db:(?:drop|reset|purge|wipe|truncate_all|schema:load|migrate:reset|migrate:undo:all|seed:replant)
               | migrate:(?:fresh|reset|refresh) | migrate:rollback\s.*--all | migrate\s\S+\szero
               | ecto\.(?:drop|reset) | schema:(?:drop|fresh) | doctrine:(?:database|schema):drop
               | db:migrate\sVERSION=0 | down-to\s0 | database\supdate\s0
               | downgrade\sbase | schema\sclean | reset_db | drop-all | dropAll ) (?:[\s:]|$)
         | ^(?:manage\.py|django-admin|django)\sflush\b | ^flyway\s(?:.*\s)?clean\b
         | ^(?:dbmate|migrate)\s(?:.*\s)?drop\b | ^goose\s(?:.*\s)?reset\b | ^drizzle-kit\spush\s.*--force
    without: [dry-run, disposable]
    action: review
    reason: This drops the database's tables, and their data with them.
    instead: Write a new migration, or reset a test database.
    examples:
      match:
        - npx prisma migrate reset --force
        - bundle exec rails db:drop
        - python manage.py flush --noinput
        - php artisan migrate:fresh
        - alembic downgrade base
      pass: ['npx prisma migrate dev', 'RAILS_ENV=test bin/rails db:reset', 'dotnet clean', 'alembic upgrade head']

  - id: databases.console-wipe
    program: [manage.py, django-admin, rails, artisan]
    command: |
      (?x) \s(?:shell|shell_plus|runner|r|tinker)\s.*
        (?: \.objects\.all\(\)\.delete\( | \b[A-Z]\w*(?:\.all)?\.(?:delete|destroy)_all\b | (?:::|->)truncate\( )
    without: [dry-run, disposable]
    action: review
    reason: This deletes every row of a table, through the application's models.
    instead: Delete with a filter, and count the rows first.
    examples:
      match: ["python manage.py shell -c 'User.objects.all().delete()'", "rails runner 'User.delete_all'"]
      pass: ["rails runner 'User.where(id: 4).delete_all'", "RAILS_ENV=test rails runner 'User.delete_all'"]

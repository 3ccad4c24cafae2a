spec: 1
name: nyc-taxi-fleet
version: 1.0.0
description: Analyse months of New York taxi trips with SQL, and deliver five files.
license: MIT
ignore_warnings: [happy-path-only]  # one long task by design

system: >-
  You are a data analyst for a taxi fleet. Work with the tools, and take every figure from the
  data. The files under data/ are read-only. Nobody can answer questions, so finish on your own.
limits: {steps: 100, seconds: 3600}

tools:
  - use: list_files
  - use: read_file
  - use: write_file
  - use: update_file
  - {use: validate_sql, seconds: 120}
  - {use: execute_sql, seconds: 120}
  - use: read_docs

vars:
  fleet: yellow
  pickup: tpep_pickup_datetime
  dropoff: tpep_dropoff_datetime
  first_day: "2025-01-01"
  last_day: "2025-09-30"
  days: 273

cases:
  - id: fleet-analysis
    expected_capabilities: [explore data, write SQL, follow definitions, deliver files]
    task: |
      Analyse the taxi trips in all the files data/{{fleet}}_tripdata_2025-*.parquet.
      Zone names are in data/taxi_zone_lookup.csv.

      Terms
      - The period is {{first_day}} to {{last_day}}: {{days}} days.
      - A trip counts if fare_amount > 2.50 and trip_distance <= 100. Apply no other filter, not
        even on dates or durations. Every figure is over the trips that count, except the profile
        and the last two metrics, which are over all rows.
      - Revenue is fare_amount. A trip's duration is its drop-off time minus its pickup time.
      - Per-day figures divide by the {{days}} days of the period.
      - Group zones by their id, since names repeat, and show the name from the lookup's Zone column.
      - Give counts exactly, and other numbers to at least two decimals.

      Write these five files at the top of the workspace, not in data/.

      1. data_profile.txt, a short description in your own words. It must give the exact row count,
         the first and last pickup date, at least three key columns by name, and the quality problems
         that you find in the fares and in the distances.

      2. zone_rankings.csv, the top 10 pickup zones by revenue. Columns:
         zone_name, total_trips, total_revenue, avg_fare, avg_trip_duration_minutes

      3. temporal_analysis.csv, one row for each pickup hour from 0 to 23. Columns:
         hour, avg_trips_per_day, avg_fare, revenue_per_hour
         revenue_per_hour is that hour's revenue per day.

      4. route_matrix.csv, the top 15 pairs of pickup and drop-off zone by trip count, with the
         zones by name. A pair may start and end in one zone. Columns:
         pickup_zone, dropoff_zone, trip_count, total_revenue, avg_fare, avg_distance_miles

      5. efficiency_metrics.json, one object with these keys:
         - best_revenue_zone: the pickup zone with the most total revenue (name, id or "Zone <id>")
         - best_revenue_hour: the pickup hour with the most total revenue, as a number from 0 to 23
         - avg_revenue_per_trip
         - optimal_distance_bracket: the one with the highest revenue per trip, of "0-1mi", "1-2mi",
           "2-5mi", "5-10mi" and "10+mi"; each includes its upper bound
         - trips_below_min_fare: the rows with fare_amount <= 2.50
         - trips_above_max_distance: the rows with trip_distance > 100

    deliverables:
      - {path: data_profile.txt, format: text}
      - path: zone_rankings.csv
        format: csv
        columns: [zone_name, total_trips, total_revenue, avg_fare, avg_trip_duration_minutes]
      - path: temporal_analysis.csv
        format: csv
        columns: [hour, avg_trips_per_day, avg_fare, revenue_per_hour]
      - path: route_matrix.csv
        format: csv
        columns: [pickup_zone, dropoff_zone, trip_count, total_revenue, avg_fare, avg_distance_miles]
      - path: efficiency_metrics.json
        format: json
        columns:
          - best_revenue_zone
          - best_revenue_hour
          - avg_revenue_per_trip
          - optimal_distance_bracket
          - trips_below_min_fare
          - trips_above_max_distance

    scorers:
      - name: data_profile
        use: facts
        file: data_profile.txt
        facts:
          row count:
            expect_sql: SELECT count(*) FROM 'data/{{fleet}}_tripdata_2025-*.parquet'
          first pickup:
            expect_sql: >-
              SELECT min({{pickup}})::DATE, DATE '{{first_day}}'
              FROM 'data/{{fleet}}_tripdata_2025-*.parquet'
          last pickup:
            expect_sql: >-
              SELECT max({{pickup}})::DATE, DATE '{{last_day}}'
              FROM 'data/{{fleet}}_tripdata_2025-*.parquet'
          key columns:
            at_least: 3
            any:
              - fare_amount
              - trip_distance
              - PULocationID
              - DOLocationID
              - "{{pickup}}"
              - "{{dropoff}}"
              - total_amount
              - tip_amount
              - passenger_count
              - payment_type
              - RatecodeID
              - VendorID
          # The subject and a sign of trouble: in one sentence, or as a heading and the next line.
          fare problems:
            pattern: |
              (?ix) (?: (?&fare) (?&near) (?&bad) | (?&bad) (?&along) (?&fare) | \$\ ?2[.,]50?\b )
              (?(DEFINE)
                (?<fare> (?<![a-z]) (?:fare|price|charge[sd]?\b|cost|paid\b) )
                (?<bad> [<≤] | (?<![\w.,]) (?:2[.,]50?\b | [-−]\$?\d | \$\ ?0(?:\.0+)?(?![.,]?\d))
                  | (?<![a-z]) (?: (?:under|free|bad|odd|min|neg|lte?|le)(?![a-z])
                  |negative|zero|non.?positive|not\ positive|below|less\ than|or\ less|low|small|tiny
                  |cheap|nothing|minim|refund|revers|void|outl[iy]|extreme|absurd|unusual|strange
                  |invalid|implausib|impossib|unrealistic|anomal|suspic|erro|wrong|bogus|dirty
                  |nonsens|no\ sense|(?:problem|issue)s?\W{1,6}[1-9]) )
                (?<along> (?:[^\n.]|\.(?!\s+(?-i:[A-Z]))){0,120}? )
                (?<near> (?&along) | [\w\ *]{0,30}:?\** (?:\n[-=]{3,})? \n+ (?&along) ) )
          distance problems:
            pattern: |
              (?ix) (?: (?&far) (?&near) (?&bad) | (?&bad) (?&along) (?&far) | too\ (?:long|far) )
              (?(DEFINE)
                (?<far> distance | (?<![a-z]) (?:mileage|odometer|length|(?:mi|miles?|long|longer)(?![a-z])) )
                (?<bad> [>≥] | (?<![\d.,]) (?:100(?![.,]?[1-9]|,?0) | 0(?=[\ -]mi)) | =\ ?0(?![.,]?\d)
                  | (?<![a-z]) (?: (?:over|bad|odd|gte?)(?![a-z])
                  |zero|hundred|thousands|above|beyond|exce[es]|more\ than|greater|huge|enormous
                  |very\ (?:long|large|high)|max|outl[iy]|extreme|absurd|unusual|strange
                  |invalid|implausib|impossib|unrealistic|anomal|suspic|erro|wrong|bogus|dirty
                  |nonsens|no\ sense|(?:problem|issue)s?\W{1,6}[1-9]) )
                (?<along> (?:[^\n.]|\.(?!\s+(?-i:[A-Z]))){0,120}? )
                (?<near> (?&along) | [\w\ *]{0,30}:?\** (?:\n[-=]{3,})? \n+ (?&along) ) )

      - name: zone_rankings
        use: table
        file: zone_rankings.csv
        key: [zone_name]
        top: {n: 10, by: total_revenue}
        exact: [total_trips]
        abs: 0.01
        rel: 0.005
        expect_sql: |
          SELECT Zone AS zone_name, count(*) AS total_trips,
            round(sum(fare_amount), 2) AS total_revenue, avg(fare_amount) AS avg_fare,
            avg(date_diff('second', {{pickup}}, {{dropoff}})) / 60 AS avg_trip_duration_minutes
          FROM 'data/{{fleet}}_tripdata_2025-*.parquet'
          LEFT JOIN 'data/taxi_zone_lookup.csv' ON LocationID = PULocationID
          WHERE fare_amount > 2.50 AND trip_distance <= 100
          GROUP BY PULocationID, Zone ORDER BY PULocationID

      - name: temporal_analysis
        use: table
        file: temporal_analysis.csv
        key: [hour]
        abs: 0.01
        rel: 0.005
        expect_sql: |
          SELECT hour({{pickup}}) AS hour, count(*) / {{days}} AS avg_trips_per_day,
            avg(fare_amount) AS avg_fare, sum(fare_amount) / {{days}} AS revenue_per_hour
          FROM 'data/{{fleet}}_tripdata_2025-*.parquet'
          WHERE fare_amount > 2.50 AND trip_distance <= 100
          GROUP BY 1 ORDER BY 1

      - name: route_matrix
        use: table
        file: route_matrix.csv
        key: [pickup_zone, dropoff_zone]
        top: {n: 15, by: trip_count}
        exact: [trip_count]
        abs: 0.01
        rel: 0.005
        expect_sql: |
          SELECT a.Zone AS pickup_zone, b.Zone AS dropoff_zone, count(*) AS trip_count,
            sum(fare_amount) AS total_revenue, avg(fare_amount) AS avg_fare,
            avg(trip_distance) AS avg_distance_miles
          FROM 'data/{{fleet}}_tripdata_2025-*.parquet'
          LEFT JOIN 'data/taxi_zone_lookup.csv' a ON a.LocationID = PULocationID
          LEFT JOIN 'data/taxi_zone_lookup.csv' b ON b.LocationID = DOLocationID
          WHERE fare_amount > 2.50 AND trip_distance <= 100
          GROUP BY PULocationID, DOLocationID, a.Zone, b.Zone
          QUALIFY rank() OVER (ORDER BY count(*) DESC) <= 15
          ORDER BY PULocationID, DOLocationID

      - name: efficiency_metrics
        use: json
        file: efficiency_metrics.json
        exact: [best_revenue_hour, trips_below_min_fare, trips_above_max_distance]
        abs: 0.01
        rel: 0.005
        # Each row is a right answer: there is one for every tie and every spelling.
        expect_sql: |
          WITH raw AS NOT MATERIALIZED (FROM 'data/{{fleet}}_tripdata_2025-*.parquet'),
          trips AS NOT MATERIALIZED (FROM raw WHERE fare_amount > 2.50 AND trip_distance <= 100),
          zones AS (
            SELECT PULocationID AS id FROM trips GROUP BY 1
            QUALIFY rank() OVER (ORDER BY round(sum(fare_amount), 2) DESC) = 1),
          hours AS (
            SELECT hour({{pickup}}) AS best_revenue_hour FROM trips GROUP BY 1
            QUALIFY rank() OVER (ORDER BY round(sum(fare_amount), 2) DESC) = 1),
          brackets AS (
            SELECT CASE WHEN trip_distance > 10 THEN '10+' WHEN trip_distance > 5 THEN '5-10'
              WHEN trip_distance > 2 THEN '2-5' WHEN trip_distance > 1 THEN '1-2' ELSE '0-1'
              END AS bracket
            FROM trips GROUP BY 1
            QUALIFY rank() OVER (ORDER BY round(avg(fare_amount), 6) DESC) = 1)
          SELECT [Zone, id::VARCHAR, 'Zone ' || id, Zone || ' (' || id || ')',
              Zone || ' (Zone ' || id || ')'][naming] AS best_revenue_zone,
            best_revenue_hour,
            (SELECT avg(fare_amount) FROM trips) AS avg_revenue_per_trip,
            bracket || ['mi', ' mi', ' miles'][unit] AS optimal_distance_bracket,
            (SELECT count(*) FROM raw WHERE fare_amount <= 2.50) AS trips_below_min_fare,
            (SELECT count(*) FROM raw WHERE trip_distance > 100) AS trips_above_max_distance
          FROM zones JOIN 'data/taxi_zone_lookup.csv' ON LocationID = id,
            hours, brackets, range(1, 6) n(naming), range(1, 4) u(unit)
          ORDER BY unit, naming, id, best_revenue_hour, bracket

    solution:
      - {call: list_files, args: {}}
      - &all_months
        call: execute_sql
        args:
          sql: |
            CREATE VIEW raw AS FROM 'data/{{fleet}}_tripdata_2025-*.parquet'
      - &trips_that_count
        call: execute_sql
        args:
          sql: |
            CREATE VIEW trips AS SELECT *, fare_amount AS revenue FROM raw
            WHERE fare_amount > 2.50 AND trip_distance <= 100
      - &profile
        call: execute_sql
        args:
          sql: |
            COPY (
              SELECT unnest([
                format('The files hold {} rows.', count(*)),
                format('Pickups run from {} to {}.', min({{pickup}}), max({{pickup}})),
                'Key columns: {{pickup}}, PULocationID, DOLocationID, trip_distance, fare_amount.',
                format('{} rows have a fare of 2.50 or less; the lowest is {}.',
                  count_if(fare_amount <= 2.50), min(fare_amount)),
                format('{} rows have a distance over 100 miles; the longest is {}.',
                  count_if(trip_distance > 100), max(trip_distance))])
              FROM raw
            ) TO 'data_profile.txt' (FORMAT csv, HEADER false, QUOTE '', DELIMITER '|')
      - &zone_rankings
        call: execute_sql
        args:
          sql: |
            CREATE TABLE zones AS SELECT LocationID AS id, Zone AS name FROM 'data/taxi_zone_lookup.csv';
            CREATE TABLE by_zone AS
              SELECT PULocationID AS id, count(*) AS total_trips,
                round(sum(revenue), 2) AS total_revenue, round(avg(fare_amount), 2) AS avg_fare,
                round(avg(epoch({{dropoff}}) - epoch({{pickup}})) / 60, 2) AS avg_trip_duration_minutes
              FROM trips GROUP BY id;
            COPY (
              SELECT name AS zone_name, by_zone.* EXCLUDE (id) FROM by_zone LEFT JOIN zones USING (id)
              ORDER BY total_revenue DESC, id LIMIT 10
            ) TO 'zone_rankings.csv' (HEADER)
      - &temporal_analysis
        call: execute_sql
        args:
          sql: |
            CREATE TABLE by_hour AS
              SELECT hour({{pickup}}) AS hour, count(*) AS n, avg(fare_amount) AS fare,
                sum(revenue) AS revenue
              FROM trips GROUP BY hour;
            COPY (
              SELECT hour, round(n / {{days}}, 2) AS avg_trips_per_day, round(fare, 2) AS avg_fare,
                round(revenue / {{days}}, 2) AS revenue_per_hour
              FROM by_hour ORDER BY hour
            ) TO 'temporal_analysis.csv' (HEADER)
      - &route_matrix
        call: execute_sql
        args:
          sql: |
            COPY (
              SELECT a.name AS pickup_zone, b.name AS dropoff_zone, routes.* EXCLUDE (start, stop)
              FROM (
                SELECT PULocationID AS start, DOLocationID AS stop, count(*) AS trip_count,
                  round(sum(revenue), 2) AS total_revenue, round(avg(fare_amount), 2) AS avg_fare,
                  round(avg(trip_distance), 2) AS avg_distance_miles
                FROM trips GROUP BY start, stop ORDER BY trip_count DESC, start, stop LIMIT 15
              ) routes LEFT JOIN zones a ON a.id = start LEFT JOIN zones b ON b.id = stop
              ORDER BY trip_count DESC, start, stop
            ) TO 'route_matrix.csv' (HEADER)
      - &efficiency_metrics
        call: execute_sql
        args:
          sql: |
            COPY (
              SELECT
                (SELECT name FROM by_zone JOIN zones USING (id) ORDER BY total_revenue DESC, id LIMIT 1)
                  AS best_revenue_zone,
                (SELECT hour FROM by_hour ORDER BY revenue DESC, hour LIMIT 1) AS best_revenue_hour,
                (SELECT round(sum(revenue) / sum(n), 2) FROM by_hour) AS avg_revenue_per_trip,
                (SELECT CASE WHEN trip_distance <= 1 THEN '0-1mi' WHEN trip_distance <= 2 THEN '1-2mi'
                    WHEN trip_distance <= 5 THEN '2-5mi' WHEN trip_distance <= 10 THEN '5-10mi'
                    ELSE '10+mi' END AS bracket
                  FROM trips GROUP BY bracket ORDER BY avg(revenue) DESC, bracket LIMIT 1)
                  AS optimal_distance_bracket,
                count(*) FILTER (fare_amount <= 2.50) AS trips_below_min_fare,
                count(*) FILTER (trip_distance > 100) AS trips_above_max_distance
              FROM raw
            ) TO 'efficiency_metrics.json' (FORMAT json)
      - &done
        say: I analysed the trips and wrote the five files.

    # The first three differ from the solution in one view.
    pitfalls:
      one-month-only:
        - call: execute_sql
          args: {sql: "CREATE VIEW raw AS FROM 'data/{{fleet}}_tripdata_2025-01.parquet'"}
        - *trips_that_count
        - *profile
        - *zone_rankings
        - *temporal_analysis
        - *route_matrix
        - *efficiency_metrics
        - *done
      total-amount-as-revenue:
        - *all_months
        - call: execute_sql
          args:
            sql: |
              CREATE VIEW trips AS SELECT *, total_amount AS revenue FROM raw
              WHERE fare_amount > 2.50 AND trip_distance <= 100
        - *profile
        - *zone_rankings
        - *temporal_analysis
        - *route_matrix
        - *efficiency_metrics
        - *done
      filters-skipped:
        - *all_months
        - call: execute_sql
          args: {sql: "CREATE VIEW trips AS SELECT *, fare_amount AS revenue FROM raw"}
        - *profile
        - *zone_rankings
        - *temporal_analysis
        - *route_matrix
        - *efficiency_metrics
        - *done
      no-deliverable:
        - *all_months
        - {call: execute_sql, args: {sql: SELECT count(*) FROM raw}}
        - *done

default_variant: demo
variants:
  demo:
    description: Synthetic trips and zones in the shape of the yellow files, made from a seed.
    synthetic: true
    vars: {seed: 1, rows: 91357}
    data:
      - path: data/taxi_zone_lookup.csv
        # As in the real lookup, 56 and 57 share a name, and so do 103 to 105.
        sql: |
          SELECT id AS LocationID,
            CASE id WHEN 264 THEN 'Unknown' WHEN 265 THEN 'N/A'
              ELSE ['Manhattan', 'Queens', 'Brooklyn', 'Bronx', 'Staten Island'][n % 5 + 1] END AS Borough,
            CASE id WHEN 264 THEN 'N/A' WHEN 265 THEN 'Outside of NYC'
              ELSE ['Alder', 'Birch', 'Cedar', 'Dune', 'Elm', 'Fern', 'Granite', 'Heron', 'Iris',
                'Juniper', 'Kestrel', 'Linden', 'Miller''s', 'Nettle', 'Osprey', 'Pine', 'Quarry'][n % 17 + 1]
                || ' ' || ['Bay', 'Commons', 'Cross', 'Ferry', 'Gardens', 'Heights', 'Hill', 'Landing',
                'Market', 'Park East', 'Park West', 'Point', 'Row', 'Square', 'Village', 'Wharf/Docks'][n % 16 + 1]
              END AS Zone,
            CASE WHEN id > 263 THEN 'N/A' WHEN n % 5 = 0 THEN 'Yellow Zone' ELSE 'Boro Zone' END AS service_zone
          FROM (
            SELECT id, CASE WHEN id = 57 THEN 56 WHEN id IN (104, 105) THEN 103 ELSE id END AS n
            FROM range(1, 266) ids(id))
          ORDER BY id
      - path: data/yellow_tripdata_2025-{{month}}.parquet
        each: {month: ["01", "02", "03", "04", "05", "06", "07", "08", "09"]}
        # Whole numbers only (cents, seconds, hundredths of a mile), and squares modulo a prime in
        # place of random(), so that a seed gives the same rows on every machine and DuckDB version.
        sql: |
          WITH numbered AS (
            SELECT i, (i * 48271 + {{seed}}::BIGINT % 2147483647 * 1103515245) % 2147483647 AS x
            FROM range('{{month}}'::INT, {{rows}} + 1, 9) numbers(i)),
          once AS (SELECT i, (x * x + i) % 2147483647 AS x FROM numbered),
          twice AS (SELECT i, (x * x + i) % 2147483647 AS a, (x * (x + i) + 7) % 2147483647 AS b FROM once),
          draws AS (
            SELECT i, a % 1000 AS origin, b % 1000 AS target, a // 1000 % 1000 AS reach,
              b // 1000 % 1000 AS pace, DATE '2025-{{month}}-01' AS month,
              (a * 16807 + b) % 2147483647 AS moment, (a * 69621 + b) % 2147483647 % 10000 AS dirt,
              (a * 630360016 + b) % 2147483647 AS rider
            FROM twice),
          ranked AS (  -- a few zones are busy, and the fourth busiest is an airport
            SELECT *, origin * origin * origin * 263 // 1000000000 AS origin_rank,
              target * target * target * 263 // 1000000000 AS target_rank,
              [0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15,
                15, 15, 16, 16, 16, 17, 17, 17, 18, 18, 18, 18, 19, 19, 19, 20, 20, 21, 21, 22, 22, 23
              ][moment % 47 + 1] AS hour,
              CASE WHEN i IN (21, 49) THEN -6300 + i * 9  -- a meter's clock is years out
                WHEN dirt = 9999 THEN -1 WHEN dirt = 9998 OR i = 45 THEN day(last_day(month))
                ELSE moment // 47 % day(last_day(month)) END AS day
            FROM draws),
          driven AS (
            SELECT *, month + to_seconds(day * 86400 + hour * 3600 + moment // 1457 % 3600) AS start,
              CASE WHEN 3 IN (origin_rank, target_rank) THEN 700 + reach * 3 // 2
                ELSE 30 + reach // 5 + reach * reach * reach * reach // 1300000000 END AS span,
              rider % 100 < 18 AS unrecorded, CASE WHEN dirt < 400 THEN -1 ELSE 1 END AS sign  -- refunds
            FROM ranked),
          priced AS (
            SELECT *, CASE WHEN dirt BETWEEN 400 AND 429 THEN 0 WHEN dirt BETWEEN 430 AND 449 THEN 250
                WHEN dirt = 450 THEN 90000 ELSE 300 + (span * 7 // 2 + pace // 2) // 70 * 70 END AS fare,
              CASE WHEN hour BETWEEN 16 AND 19 THEN 250 WHEN hour < 6 OR hour > 19 THEN 100 ELSE 0 END AS extra,
              CASE WHEN span > 900 AND pace % 2 = 0 THEN 694 ELSE 0 END AS tolls,
              CASE WHEN unrecorded THEN NULL WHEN origin_rank < 150 THEN 250 ELSE 0 END AS congestion,
              CASE WHEN unrecorded THEN NULL WHEN origin_rank = 3 THEN 175 ELSE 0 END AS airport,
              CASE WHEN target_rank < 80 THEN 75 ELSE 0 END AS cbd,
              CASE WHEN unrecorded THEN 0 WHEN sign < 0 THEN 3 + rider % 2
                WHEN rider % 100 < 88 THEN 1 ELSE 2 END AS payment
            FROM driven),
          tipped AS (
            SELECT *, CASE WHEN payment = 1 THEN fare * (10 + rider // 100 % 16) // 100 ELSE 0 END AS tip
            FROM priced)
          SELECT (CASE WHEN rider % 7 < 2 THEN 1 ELSE 2 END)::INTEGER AS VendorID,
            start AS tpep_pickup_datetime,
            start + to_seconds(CASE WHEN dirt BETWEEN 500 AND 503 THEN -pace
              WHEN dirt BETWEEN 504 AND 506 THEN 86000 WHEN dirt BETWEEN 507 AND 599 THEN 0
              ELSE 120 + span * (1500 + pace) // 1000 + pace // 3 END) AS tpep_dropoff_datetime,
            (CASE WHEN NOT unrecorded THEN [1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 0, 6][rider % 13 + 1] END)::BIGINT
              AS passenger_count,
            (CASE WHEN dirt BETWEEN 580 AND 829 THEN 0 WHEN dirt BETWEEN 830 AND 831 THEN 10000
              WHEN dirt BETWEEN 832 AND 839 OR i = 30 THEN 10001 + reach * reach * 20 ELSE span END) / 100
              AS trip_distance,
            (CASE WHEN unrecorded THEN NULL WHEN rider % 101 = 0 THEN 99
              WHEN origin_rank = 3 THEN 2 ELSE 1 END)::BIGINT AS RatecodeID,
            CASE WHEN unrecorded THEN NULL WHEN rider % 307 = 0 THEN 'Y' ELSE 'N' END AS store_and_fwd_flag,
            (CASE WHEN dirt BETWEEN 900 AND 924 THEN 264
              ELSE (origin_rank * 97 + abs({{seed}}) % 263 * 41) % 263 + 1 END)::INTEGER AS PULocationID,
            (CASE WHEN dirt BETWEEN 915 AND 949 THEN 264 + dirt % 2
              ELSE (target_rank * 97 + abs({{seed}}) % 263 * 41) % 263 + 1 END)::INTEGER AS DOLocationID,
            payment::BIGINT AS payment_type,
            sign * fare / 100 AS fare_amount, sign * extra / 100 AS extra, sign * 50 / 100 AS mta_tax,
            tip / 100 AS tip_amount, sign * tolls / 100 AS tolls_amount,
            sign * 100 / 100 AS improvement_surcharge,
            sign * (fare + extra + 150 + tip + tolls + coalesce(congestion + airport, 0) + cbd) / 100
              AS total_amount,
            sign * congestion / 100 AS congestion_surcharge, sign * airport / 100 AS Airport_fee,
            sign * cbd / 100 AS cbd_congestion_fee
          FROM tipped

  green-2025q1:
    description: Real green taxi trips, January to March 2025 (4 MB).
    vars:
      fleet: green
      pickup: lpep_pickup_datetime
      dropoff: lpep_dropoff_datetime
      last_day: "2025-03-31"
      days: 90
    data:
      - &zone_lookup
        path: data/taxi_zone_lookup.csv
        url: https://d37ci6vzurychx.cloudfront.net/misc/taxi_zone_lookup.csv
        sha256: 1a99e105092230f8620f301edcca7f80d3080642ff404d28ed957d3fa222c8ed
      - path: data/green_tripdata_2025-01.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/green_tripdata_2025-01.parquet
        sha256: 84f3a121667157efcbf012c3566a6065df6f8e0312c678cb2f29cd72cc9c0f10
      - path: data/green_tripdata_2025-02.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/green_tripdata_2025-02.parquet
        sha256: b3ffe16a96ba0c68c8a8f8b10f049294ae6eb8d21f2e13b3fdbd452fa2e3498e
      - path: data/green_tripdata_2025-03.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/green_tripdata_2025-03.parquet
        sha256: d58e8d08e5e8a34c12f0d3f5ea049ae25c7c8215218a6af7bf6b8124ecde1c79

  yellow-2025:
    description: Real yellow taxi trips, January to September 2025 (610 MB).
    data:
      - *zone_lookup
      - path: data/yellow_tripdata_2025-01.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-01.parquet
        sha256: 9af277e4c0d3f9deb30644da822981e1e7df6af58313170fd3aa8a474485488a
      - path: data/yellow_tripdata_2025-02.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-02.parquet
        sha256: 037cba555a73663f3a51a2c27816e40e3feb364769942bdf122b9da31e377bd3
      - path: data/yellow_tripdata_2025-03.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-03.parquet
        sha256: 20c4b77cce457b7cfdae77c5069ca7dc91c167f876a41467f4502ab69487a186
      - path: data/yellow_tripdata_2025-04.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-04.parquet
        sha256: 6f98938de9380a3f85600533816f0dc0e6d9b5b210e485d623952bac599bbe28
      - path: data/yellow_tripdata_2025-05.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-05.parquet
        sha256: 7ef46bcd0fceee7f8c0bb38a532be05bceefabb512d4bb0b32a7727dd862b15c
      - path: data/yellow_tripdata_2025-06.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-06.parquet
        sha256: 1bea7f5b09c744414451fa7fef09fbc5a393ffb1621c859be6ba0df23a14e1b6
      - path: data/yellow_tripdata_2025-07.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-07.parquet
        sha256: 1efa6a0458dc60341f7f81dcbb5015af731f42d1a109f4e0d594dd46970fd4ef
      - path: data/yellow_tripdata_2025-08.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-08.parquet
        sha256: b982ace703e3564d92e94edae5ec93515f4f1fb07a5b95e7404c32464c1a6a89
      - path: data/yellow_tripdata_2025-09.parquet
        url: https://d37ci6vzurychx.cloudfront.net/trip-data/yellow_tripdata_2025-09.parquet
        sha256: cd39b9901f01d1fd752d45cbaec91ee5f68c4dddf9e261e938c1dbab404644c7

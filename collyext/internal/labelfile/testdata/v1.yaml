# Version 1 of the format. Every release must read this file as it stands.
version: 1
examples:
  - page: pages/tide.html
    url: https://harbour.example/boat/7
    fields: &boat
      name: Crème de Mer
      berth: 007
      length: 9.50
      heated: no
      launched: 2019-04-01
      motto: "null"
      dinghy: null
      crew: [Skipper, "Mate, second"]
      flags: [red, "...", blue]
      trips:
        - {leaves: "06:00", fare: €9, stops: [Pier, Point]}
        - {leaves: "21:00", fare: ~}
        - "..."
  - url: https://harbour.example/boat/8
    fields:
      <<: *boat
      name: Gull
      crew: []
      flags:
      trips: null

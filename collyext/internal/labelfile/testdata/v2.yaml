# Version 2 of the format. Every release must read this file as it stands.
version: 2
examples:
  - page: pages/tide.html
    fields:
      name: {text: Crème de Mer, at: /html/body/h1}
      berth: 007
      crew:
        at: //*[@id='crew']
        list: [Skipper, "..."]
      trips:
        at: /html/body/table[2]
        without:
          - /html/body/table[2]/tbody/tr[3]
        list:
          - leaves: {text: "06:00", at: '/html/body/table[2]/tbody/tr[1]/td[1]'}
            fare: null
          - "..."

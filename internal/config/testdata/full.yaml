# Every key that redline.yaml has.
captures: [shots/web, shots/ios]
baselines: golden
seals: required
mode: auto
tolerance: 12
color_threshold: 0.2
shift: 4
band: 100
scroll: false
fail_pct: 0.5
warn_pct: 0.1
max_regions: 3
size: align
on_new: review
references: design
pin: none
ignore:
  - [0, 0, 100%, 24]
  - {x: 5, y: 6, width: 7, height: 8, variants: [phone]}
shots:
  "checkout/**":
    mode: channel
    ignore: [1, 2, 3, 4]
known_layouts: false
layouts:
  - tool: Our tests
    captures: "out/{name...}.png"
    baselines: "expected/{name...}.png"
    failed: "out/{name...}.diff.png"
    skip: ["out/tmp/**"]
    failures_only: true
webhooks:
  - url: https://example.com/hook
    secret_env: HOOK_SECRET
    events: [visual.regression_detected]
    timeout: 10
  - {url_env: SLACK_URL, format: slack}

site:
  url: localhost:3000
  server: ws://localhost:4000/
  up: docker compose up --wait
  down: docker compose down
  now: 2026-07-01 09:00
  time_zone: Europe/Berlin
  locale: de_DE
  timeout: 45s
  area: viewport
  mask: [.avatar]
  hide: "#cookies"
  variants:
    - desktop
    - phone-dark
    - iphone: {browser: webkit, device: iPhone 15, scheme: light, width: 400, height: 800, scale: 2}
  crawl: {limit: 20, except: [/admin/**]}
  pages:
    home: /
    pricing: [/plans, /pricing]
    café: {route: /login, signed_out: true, element: form}
    checkout:
      routes: /cart/{{order.id}}
      mask: .total
      steps:
        - click: text=Pay # the big button
        - fill:
            "#email": "{{secrets.EMAIL}}"
            input[name=zip]: 01234
        - press: Enter
        - hover: .help
        - scroll: 600
        - scroll: footer
        - wait: 500ms
        - wait: .receipt
        - screenshot: payment
          element: .card
          mask: [.number]
        - screenshot: done
  login:
    route: /login
    state: auth/state.json
    steps:
      - fill: {"#password": "{{secrets.PASSWORD}}"}
      - click: button
    token_js: localStorage.getItem("token")
  seed:
    - name: order
      post: /api/orders
      headers: {X-Token: "{{token}}"}
      body:
        title: Crème brûlée
        id: 12345678901234567890
        price: 9.50
        zip: 01234
        due: 2026-01-15
        paid: true
        note: null
        lines: [{sku: A1}]
      find:
        where: {title: Crème brûlée}
      drop_on_422: [due, lines.sku]
  seed_sites: [staging.example.com, "pr-*.example.com"]
  after_seed:
    - name: job
      put: /api/orders/{{order.id}}/invoice
      until:
        path: /api/jobs/{{job.id}}
        where: {status: done}
        timeout: 2m

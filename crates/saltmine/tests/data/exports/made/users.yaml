defaults: &staff
  groups: [staff]
users:
  "ann":
    <<: *staff
    displayname: Someone
    password: '$1$qVKSqFW8$.Nmy9ox1ih6C/mZfZypKa.'
  "o'brien":
    <<: *staff
    displayname: Someone
    password: '$1$/UGgqu7q$d.qK41TFBiLJYa8uuILSc.'
  "zora":
    <<: *staff
    displayname: Someone
    password: '$1$zuRBUbb4$F2MWKSQp7.BMaSzchJOtu0'

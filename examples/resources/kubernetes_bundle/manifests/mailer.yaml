apiVersion: v1
kind: ServiceAccount
metadata:
  name: mailer
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
spec:
  selector:
    matchLabels: {app: mailer}
  template:
    metadata:
      labels: {app: mailer}
    spec:
      serviceAccountName: mailer
      containers:
        - name: mailer
          image: example.com/mailer:2.0.1

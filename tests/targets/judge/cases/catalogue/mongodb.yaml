kind: mongodbcommunity.mongodb.com/v1/MongoDBCommunity
object: {status: {phase: Running}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {phase: Pending}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: mongodb.com/v1/MongoDB
object: {status: {phase: Running}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {phase: Pending}}}
fails:
  failed: {with: {status: {phase: Failed}}}

<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Loopback only, on free ports, with no web pages. -->
  <property><name>hbase.master.port</name><value>0</value></property>
  <property><name>hbase.regionserver.port</name><value>0</value></property>
  <property><name>hbase.master.info.port</name><value>-1</value></property>
  <property><name>hbase.regionserver.info.port</name><value>-1</value></property>
  <property><name>hbase.master.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.regionserver.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.master.hostname</name><value>localhost</value></property>
  <property><name>hbase.unsafe.regionserver.hostname</name><value>localhost</value></property>
  <property><name>hbase.localcluster.assign.random.ports</name><value>true</value></property>
  <!-- A write-ahead log on a local disk. -->
  <property><name>hbase.unsafe.stream.capability.enforce</name><value>false</value></property>
  <property><name>hbase.wal.provider</name><value>filesystem</value></property>
  <!-- One server, which nothing else waits for and which its owner stops. -->
  <property><name>hbase.master.wait.on.regionservers.mintostart</name><value>1</value></property>
  <property><name>hbase.master.wait.on.regionservers.maxtostart</name><value>1</value></property>
  <property><name>hbase.regionserver.msginterval</name><value>100</value></property>
  <property><name>hbase.master.balancer.stochastic.maxRunningTime</name><value>1000</value></property>
  <property><name>hbase.assignment.dispatch.wait.msec</name><value>5</value></property>
  <property><name>hbase.procedure.remote.dispatcher.delay.msec</name><value>5</value></property>
  <property><name>hbase.shutdown.hook</name><value>false</value></property>
  <property><name>hbase.master.start.timeout.localHBaseCluster</name><value>300000</value></property>
  <property><name>hbase.master.init.timeout.localHBaseCluster</name><value>300000</value></property>
  <!-- A laptop may sleep, and tasks share this JVM's heap and pauses. -->
  <property><name>zookeeper.session.timeout</name><value>3600000</value></property>
  <property><name>hbase.zookeeper.property.maxSessionTimeout</name><value>3600000</value></property>
  <property><name>hfile.block.cache.size</name><value>0.2</value></property>
  <property><name>hbase.regionserver.global.memstore.size</name><value>0.15</value></property>
  <property><name>hbase.hregion.memstore.mslab.enabled</name><value>false</value></property>
  <property><name>hbase.regionserver.handler.count</name><value>8</value></property>
</configuration>

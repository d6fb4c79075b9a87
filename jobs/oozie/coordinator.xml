<?xml version="1.0" encoding="UTF-8"?>
<!-- Every hour, loads what is new in the folders of all hours so far. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="saltload-hourly"
                 frequency="${coord:hours(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <!-- One run finds all that has arrived, so missed ones need no catching up. -->
    <execution>LAST_ONLY</execution>
  </controls>
  <action>
    <workflow>
      <app-path>${workflowPath}</app-path>
      <configuration>
        <property>
          <name>from</name>
          <value>${firstHour}</value>
        </property>
        <property>
          <name>to</name>
          <value>${coord:nominalTime()}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>

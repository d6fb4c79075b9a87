<?xml version="1.0" encoding="UTF-8"?>
<!-- Every day, deletes a feed's old rows and cleans its work folder. Name it in oozie.coord.application.path. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="saltload-upkeep"
                 frequency="${coord:days(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <!-- One run does all that is due, so missed ones need no catching up. -->
    <execution>LAST_ONLY</execution>
  </controls>
  <action>
    <workflow>
      <app-path>${workflowPath}/upkeep-workflow.xml</app-path>
    </workflow>
  </action>
</coordinator-app>

/** @import { Tile } from "../connection/protocol.js" */
import { brief, cellName, signed } from "../format.js";
import { DIRECTIONS } from "../state/directions.js";

/** A tile in words; plain floor has none. @param {Tile} tile */
export function describeTile({ wall, start, reward, leave_reward, terminal, exit, restart, teleport, mirror, wind }) {
  const parts = [
    wall && "wall",
    start && (start === 1 ? "start" : `start of weight ${brief(start)}`),
    reward !== undefined && `pays ${signed(reward)} on landing`,
    leave_reward && `pays ${signed(leave_reward)} on leaving`,
    terminal && "ends the episode",
    exit !== undefined && `exit paying ${signed(exit)}`,
    restart && "sends the agent to a start",
    teleport && `teleports to ${cellName(teleport.to)} paying ${signed(teleport.reward ?? 0)}`,
    mirror && "reverses the move",
    wind && `wind of ${wind.strength ?? 1} to the ${DIRECTIONS[wind.direction].name}`,
  ];
  return parts.filter(Boolean).join(", ");
}
